// The token in the address changes at each start. The browser keeps the latest one that worked on this port, so that
// bookmarks and open tabs can follow. Only this origin can read it, and no other server can have the origin while it is valid.

const inAddress = location.pathname.split("/")[1];

export function rememberToken() {
  localStorage.setItem("token", inAddress);
}

/** Goes to the same view under a later token, if there is one. */
export function followToken() {
  const latest = localStorage.getItem("token");
  if (latest && latest !== inAddress) location.replace(`/${encodeURIComponent(latest)}/${location.hash}`);
}
