// Package hostproxy sets an Amazon Linux machine up for an HTTP proxy and for private certificate authorities.
package hostproxy

import (
	"maps"
	"slices"
	"strings"
)

// Settings hold no quote, space or %, so they need no escaping for the shell or for systemd. NoProxy may hold tokens.
type Settings struct {
	// URL is the proxy, or empty for none.
	URL string
	// NoProxy lists the hosts, domains and ranges that are reached directly.
	NoProxy []string
	// Certificates are in PEM, and are trusted beside the image's own.
	Certificates string
}

// IsZero reports whether there is nothing to set up.
func (s Settings) IsZero() bool { return s.URL == "" && s.Certificates == "" }

// Environment returns the variables that the machine's services need.
func (s Settings) Environment() map[string]string {
	variables := map[string]string{}
	if s.URL != "" {
		// curl and the SSM agent want some in lower case, and others know only upper case.
		for name, value := range map[string]string{"http_proxy": s.URL, "https_proxy": s.URL, "no_proxy": strings.Join(s.NoProxy, ",")} {
			variables[name], variables[strings.ToUpper(name)] = value, value
		}
	}
	if s.Certificates != "" {
		variables["AWS_CA_BUNDLE"] = "/etc/pki/tls/certs/ca-bundle.crt" // the AWS CLI would use a bundle of its own
	}
	return variables
}

// Trust returns shell commands that add the certificates to the system's. In these and the others, ROOT is a stand-in tree for tests.
func (s Settings) Trust() string {
	if s.Certificates == "" {
		return ""
	}
	return install("/etc/pki/ca-trust/source/anchors/drydock.pem", s.Certificates) + "(umask 022 && update-ca-trust extract)\n"
}

// Export returns shell commands that give the environment to the script itself, and to every service that starts later.
func (s Settings) Export() string {
	variables := s.Environment()
	var exports strings.Builder
	names := slices.Sorted(maps.Keys(variables))
	var assignments []string
	for _, name := range names {
		// User data is scarce, so a value is spelt out once.
		if upper := strings.ToUpper(name); upper != name {
			exports.WriteString("export " + name + `="$` + upper + "\"\n")
		} else {
			exports.WriteString("export " + name + "='" + variables[name] + "'\n")
		}
		assignments = append(assignments, name+"=$"+name)
	}
	return exports.String() + `printf '[Manager]\nDefaultEnvironment=%s\n' "` + strings.Join(assignments, " ") + "\" |\n" +
		"  install -D -m 0644 /dev/stdin \"${ROOT:-}/etc/systemd/system.conf.d/drydock-proxy.conf\"\nsystemctl daemon-reload\n"
}

// Restart returns shell commands that restart those of the services that are running, since each reads all this only as it starts.
func Restart(services ...string) string {
	var commands strings.Builder
	for _, service := range services {
		commands.WriteString("if systemctl is-active --quiet " + service + "; then systemctl restart " + service + "; fi\n")
	}
	return commands.String()
}

// Wrap returns a script that sets the machine up, restarts the services, and then runs another script, in whatever language.
func (s Settings) Wrap(script string, services ...string) string {
	if s.IsZero() {
		return script
	}
	const file = "/usr/local/sbin/drydock-on-create"
	return "#!/bin/bash\nset -euo pipefail\n" + s.Trust() + s.Export() + Restart(services...) +
		install(file, script) + `chmod 0755 "${ROOT:-}` + file + "\"\n" + `exec "${ROOT:-}` + file + "\" \"$@\"\n"
}

func install(file, text string) string {
	end := "END_OF_FILE"
	for strings.Contains(text, end) {
		end += "_"
	}
	return `install -D -m 0644 /dev/stdin "${ROOT:-}` + file + `" <<'` + end + "'\n" + strings.TrimSuffix(text, "\n") + "\n" + end + "\n"
}
