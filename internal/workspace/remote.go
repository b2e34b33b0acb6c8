package workspace

import (
	"cmp"
	"slices"
	"strings"
)

// RemoteURLs returns the addresses of the remotes in the repository's own configuration file. What a file that it
// includes says is not the user's word, since that file may be any.
func (r *Repo) RemoteURLs() (urls []string) {
	config, _ := r.Config()
	config = slices.DeleteFunc(slices.Clone(config), func(s Setting) bool { return s.Source == FromInclude })
	for _, s := range config {
		_, isURL := s.Subsection("remote", "url")
		if _, isPushURL := s.Subsection("remote", "pushurl"); s.Source != FromRepository || !isURL && !isPushURL {
			continue
		}
		url, _ := config.rewrite(s.Value, "insteadof")
		urls = append(urls, url)
		// The same repository under another host's name is how people choose an SSH key.
		pushed, rule := config.rewrite(s.Value, "pushinsteadof")
		if _, path, _ := strings.Cut(RepoName(url), "/"); rule.Source == FromUser && strings.HasSuffix(RepoName(pushed), "/"+path) {
			urls = append(urls, pushed)
		}
	}
	return urls
}

// rewrite applies the longest url.BASE.insteadOf or pushInsteadOf that fits, and returns it too.
func (c Config) rewrite(url, variable string) (rewritten string, rule Setting) {
	rewritten = url
	for _, s := range c {
		base, isRule := s.Subsection("url", variable)
		if isRule && strings.HasPrefix(url, s.Value) && (rule.Key == "" || len(s.Value) > len(rule.Value)) {
			rewritten, rule = base+url[len(s.Value):], s
		}
	}
	return rewritten, rule
}

// RemoteNames returns the remotes that have an address.
func (c Config) RemoteNames() (names []string) {
	for _, s := range c {
		if name, isURL := s.Subsection("remote", "url"); isURL && c.Get(s.Key) != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// FetchURL returns the address that git reads from, given a remote's name or an address.
func (c Config) FetchURL(remote string) string {
	url, _ := c.rewrite(append(c.All("remote."+remote+".url"), remote)[0], "insteadof")
	return url
}

// PushURLs returns the addresses that a push goes to, given a remote's name or an address.
func (c Config) PushURLs(remote string) []string {
	urls := c.All("remote." + remote + ".pushurl")
	if len(urls) == 0 {
		if urls = c.All("remote." + remote + ".url"); len(urls) == 0 {
			urls = []string{remote}
		}
		var rewritten []string
		for _, url := range urls {
			if pushed, rule := c.rewrite(url, "pushinsteadof"); rule.Key != "" {
				rewritten = append(rewritten, pushed)
			}
		}
		if len(rewritten) > 0 {
			return rewritten
		}
	}
	for i, url := range urls {
		urls[i], _ = c.rewrite(url, "insteadof")
	}
	return urls
}

// PushRemote returns the remote that a push from a branch goes to when it names none.
func (c Config) PushRemote(branch string) string {
	only := ""
	if names := c.RemoteNames(); len(names) == 1 {
		only = names[0]
	}
	return cmp.Or(c.Get("branch."+branch+".pushremote"), c.Get("remote.pushdefault"), c.Get("branch."+branch+".remote"), only, "origin")
}
