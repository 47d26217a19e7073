//go:build engine

package nomadscript

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// standIns are functions, so they come before any program of the same name.
const standIns = `
dnf() { echo "dnf $*" >>"$DRYDOCK_ROOT/calls"; }
useradd() { echo "useradd $*" >>"$DRYDOCK_ROOT/calls"; }
systemctl() { echo "systemctl $*" >>"$DRYDOCK_ROOT/calls"; }
install() { if [[ $1 == -d ]]; then mkdir -p "${*: -1}"; else command install "$@"; fi; }
aws() { echo '{"ca": "c", "cert": "c", "key": "k"}'; }
curl() { if [[ $* == *releases.hashicorp.com* ]]; then cp "$DRYDOCK_ROOT/release.zip" "${*: -2:1}"; else echo 127.0.0.1; fi; }
export -f dnf useradd systemctl install aws curl
bash "$DRYDOCK_ROOT/user-data"
`

// The steps that a rehearsal cannot run: the download, the packages and the units.
func TestAClientInstallsNomadOnlyIfItsChecksumIsRight(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	_, err := writer.Create("nomad")
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	boot := func(checksum string) (root, said string, err error) {
		root = t.TempDir()
		machine := longest
		machine.SHA256 = checksum
		if err := errors.Join(
			os.MkdirAll(filepath.Join(root, "usr/bin"), 0o755), os.MkdirAll(filepath.Join(root, "etc/systemd/system"), 0o755),
			os.WriteFile(filepath.Join(root, "release.zip"), archive.Bytes(), 0o644), os.WriteFile(filepath.Join(root, "user-data"), []byte(machine.Client(true)), 0o644),
		); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("bash", "-c", standIns)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "DRYDOCK_ROOT=" + root, "WAIT_SECONDS=0", "POLL_SECONDS=0", "AWS_EC2_METADATA_SERVICE_ENDPOINT=http://127.0.0.1:0"}
		output, err := cmd.CombinedOutput()
		return root, string(output), err
	}

	root, said, err := boot(longest.SHA256)
	if _, missing := os.Stat(filepath.Join(root, "usr/bin/nomad")); err == nil || missing == nil || !strings.Contains(said, "does not have the SHA-256") {
		t.Errorf("a wrong archive was not refused: %v: %s", err, said)
	}

	if root, said, err = boot(fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for file, want := range map[string]string{
		"usr/bin/nomad":                    "",
		"calls":                            "dnf install -y docker\nsystemctl enable --now docker\nsystemctl enable --now --no-block drydock-rejoin.timer\nsystemctl daemon-reload\nsystemctl enable",
		"etc/systemd/system/nomad.service": "User=root\n",
		"etc/systemd/system/drydock-leave.service":  "drydock-nomad leave\n",
		"etc/systemd/system/drydock-rejoin.service": "drydock-nomad rejoin\n",
		"etc/systemd/system/drydock-rejoin.timer":   "OnUnitInactiveSec=1min\n",
		"etc/systemd/system/drydock-renew.timer":    "Persistent=true\n[Install]\nWantedBy=timers.target\n",
	} {
		if text, err := os.ReadFile(filepath.Join(root, file)); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v\n%s", file, want, err, text)
		}
	}
}

func TestAClientJoinsOnlyOnceItCanRunTasks(t *testing.T) {
	const standIns = `
aws() { echo "aws $*" >>"$DRYDOCK_ROOT/calls"; }
curl() { [[ $* != *_ping* || $DOCKER == up ]] && echo 127.0.0.1; }
export -f aws curl
bash "$DRYDOCK_ROOT/user-data" join
`
	for _, c := range []struct{ docker, plugin, waitsFor string }{
		{"up", "", ""}, {"up", "alloc/csi.sock", ""}, {"down", "", "Docker to answer"}, {"up", "alloc", "the EFS plugin to start"},
	} {
		root := t.TempDir()
		if err := errors.Join(
			os.MkdirAll(filepath.Join(root, "var/lib/nomad/client/csi/plugins", c.plugin), 0o755),
			os.WriteFile(filepath.Join(root, "user-data"), []byte(longest.Client(true)), 0o644),
		); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("bash", "-c", standIns)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "DRYDOCK_ROOT=" + root, "DOCKER=" + c.docker, "WAIT_SECONDS=0", "POLL_SECONDS=0", "AWS_EC2_METADATA_SERVICE_ENDPOINT=http://127.0.0.1:0"}
		said, _ := cmd.CombinedOutput()
		calls, _ := os.ReadFile(filepath.Join(root, "calls"))
		if joined := bytes.Contains(calls, []byte("complete-lifecycle-action")); joined != (c.waitsFor == "") || !bytes.Contains(said, []byte(c.waitsFor)) {
			t.Errorf("%+v: joined is %t: %s", c, joined, said)
		}
	}
}

func TestAssembledScriptsPassShellcheck(t *testing.T) {
	setup := Setup{PluginJob: PluginJob("a", 512), Volumes: map[string]string{"a": VolumeSpec("a", "b", "c")}, SampleVolume: "a", Jobs: [][]byte{[]byte("a")}}
	for _, script := range []string{longest.Server(3, "a", "b"), longest.Client(true), setup.Script()} {
		cmd := exec.Command("shellcheck", "--enable", "check-unassigned-uppercase", "-")
		cmd.Stdin = strings.NewReader(script)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	}
}
