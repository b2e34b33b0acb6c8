"""The two ways to reach the gate. Each takes an event's bytes and returns the answer's."""

import http.client
import os
import subprocess
from contextlib import closing
from dataclasses import dataclass, field
from urllib.parse import urlsplit

TIMEOUT = 60.0  # the gate answers within 50 seconds


class GateError(Exception):
    """The gate could not be reached, or did not take an event."""


@dataclass(frozen=True)
class Binary:
    """Runs `gardefou hook json` for each event. `home` holds the configuration and the state; the default is the user's."""

    path: str | os.PathLike[str] = "gardefou"
    home: str | os.PathLike[str] | None = None
    timeout: float = TIMEOUT

    def send(self, event: bytes) -> bytes:
        command = [os.fspath(self.path), "hook", "json", *(["--home", os.path.abspath(self.home)] if self.home else [])]
        try:
            done = subprocess.run(command, input=event, capture_output=True, timeout=self.timeout)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GateError(f"running {self.path}: {error}") from error
        if done.returncode != 0:
            raise GateError(f"{self.path} ended with status {done.returncode}: {done.stderr[:200].decode(errors='replace')}")
        return done.stdout


@dataclass(frozen=True)
class Server:
    """Talks to `gardefou serve`. It uses no proxy and follows no redirect, so the token goes to that URL alone."""

    url: str
    token: str = field(repr=False)
    timeout: float = TIMEOUT

    def __post_init__(self) -> None:
        url = urlsplit(self.url)
        if url.scheme not in ("http", "https") or not url.hostname or url.username or url.port == 0:
            raise ValueError("the server's URL must look like http://127.0.0.1:7433")
        object.__setattr__(self, "token", self.token.strip("\ufeff \t\r\n"))  # it is often a file's whole text
        if not self.token or not all("!" <= character <= "~" for character in self.token):
            raise ValueError("the server's token must be one word of ASCII")

    def send(self, event: bytes) -> bytes:
        url = urlsplit(self.url)
        connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        try:
            with closing(connect(url.netloc, timeout=self.timeout)) as connection:
                connection.request("POST", url.path.rstrip("/") + "/v1/events", event, headers)
                response = connection.getresponse()
                answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise GateError(f"reaching {self.url}: {error}") from error
        if response.status != 200:
            raise GateError(f"{self.url} answered with status {response.status}: {answer[:600].decode(errors='replace')}")
        return answer
