package stage

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// inherited are the only variables that pass into a rehearsal. A list of what
// to drop would miss the next one that points a program at a real account.
var inherited = []string{"PATH", "LANG", "LC_ALL", "TZ", "USER", "LOGNAME"}

func (s *Stage) environment(outer []string, gatewayURL string) []string {
	env := slices.DeleteFunc(slices.Clone(outer), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, name)
	})
	env = append(env,
		"HOME="+s.path("home"),
		"TMPDIR="+s.path("tmp"),
		"CDKTF_HOME="+s.path("home", ".cdktf"), // cdktf does not go by HOME
		"TERRAFORM_BINARY_NAME="+s.Engine,
		"AWS_ENDPOINT_URL="+gatewayURL,
		"AWS_CONFIG_FILE="+s.path("home", "aws-config"),
		"AWS_SHARED_CREDENTIALS_FILE="+s.path("home", "aws-credentials"),
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_PAGER=",
		"SSL_CERT_FILE="+s.authorityFile(),
		// The engine spends a third of its time collecting the garbage of the AWS provider's schema.
		"GOGC=400", "GOMEMLIMIT=1GiB",
		"NODE_COMPILE_CACHE="+s.path("tmp", "node"), // for the cdktf CLI, in a rehearsal's shell
	)
	if binary := cmp.Or(s.Binary, os.Getenv("DRYDOCK_BIN")); binary != "" {
		env = append(env, "DRYDOCK_BIN="+binary)
	}
	// Whatever is meant for another machine ends at our proxy.
	for _, setting := range [][2]string{{"HTTP_PROXY", s.Proxy.URL}, {"HTTPS_PROXY", s.Proxy.URL}, {"NO_PROXY", "127.0.0.1,localhost"}} {
		env = append(env, setting[0]+"="+setting[1], strings.ToLower(setting[0])+"="+setting[1])
	}
	return env
}

// WriteWrapper writes a script that runs its arguments in the stage's
// environment and the extra one, leaving the user's shell as it is.
func (s *Stage) WriteWrapper(extra ...string) (string, error) {
	var script strings.Builder
	script.WriteString("#!/bin/sh\nexec env -i TERM=\"$TERM\" \\\n")
	for _, entry := range slices.Concat(s.Env, extra) {
		word, err := syntax.Quote(entry, syntax.LangPOSIX)
		if err != nil {
			return "", fmt.Errorf("cannot write %q into a script: %w", entry, err)
		}
		fmt.Fprintf(&script, "  %s \\\n", word)
	}
	script.WriteString("  \"$@\"\n")
	return s.path("with"), os.WriteFile(s.path("with"), []byte(script.String()), 0o700)
}
