package hostproxy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/hostproxy"
)

// Both stand-ins note their calls, and only containerd is running.
const standIn = `#!/bin/sh
[ "$1" != is-active ] || { [ "$3" = containerd ]; exit; }
echo "$(basename "$0") $*" >>"$ROOT/calls"
`

func TestAWrappedScriptRunsBehindTheProxy(t *testing.T) {
	root := t.TempDir()
	for _, program := range []string{"systemctl", "update-ca-trust"} {
		if err := os.WriteFile(filepath.Join(root, program), []byte(standIn), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	settings := hostproxy.Settings{URL: "http://proxy.example:3128", NoProxy: []string{"localhost", "10.0.0.0/16"}, Certificates: "PEM\n"}
	own := "#!/bin/sh\ncat <<END_OF_FILE\n$https_proxy $NO_PROXY $1\nEND_OF_FILE\nexit 3"
	cmd := exec.Command("bash", "-c", settings.Wrap(own, "containerd", "kubelet"), "wrapper", "first")
	cmd.Env = []string{"ROOT=" + root, "PATH=" + root + ":" + os.Getenv("PATH")}
	out, _ := cmd.CombinedOutput() // the status says it all
	if string(out) != "http://proxy.example:3128 localhost,10.0.0.0/16 first\n" || cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("it printed %q, and ended with %v", out, cmd.ProcessState)
	}
	for file, want := range map[string]string{
		"calls": "update-ca-trust extract\nsystemctl daemon-reload\nsystemctl restart containerd\n",
		"etc/pki/ca-trust/source/anchors/drydock.pem": "PEM\n",
		"etc/systemd/system.conf.d/drydock-proxy.conf": "[Manager]\nDefaultEnvironment=" + strings.Join([]string{
			"AWS_CA_BUNDLE=/etc/pki/tls/certs/ca-bundle.crt",
			"HTTPS_PROXY=http://proxy.example:3128", "HTTP_PROXY=http://proxy.example:3128", "NO_PROXY=localhost,10.0.0.0/16",
			"http_proxy=http://proxy.example:3128", "https_proxy=http://proxy.example:3128", "no_proxy=localhost,10.0.0.0/16",
		}, " ") + "\n",
	} {
		if got, err := os.ReadFile(filepath.Join(root, file)); string(got) != want {
			t.Errorf("%s is %q (%v), want %q", file, got, err, want)
		}
	}
}
