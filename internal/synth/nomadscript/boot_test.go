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
	"slices"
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
			os.WriteFile(filepath.Join(root, "release.zip"), archive.Bytes(), 0o644), os.WriteFile(filepath.Join(root, "user-data"), []byte(machine.Client(Client{CSI: true})), 0o644),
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

var inPool = Client{Pool: "batch", Spot: true, CNI: CNIPlugins("arm64"), BridgeSubnet: "192.168.64.0/20"}

// No rehearsal can run bridge mode, so this is all that tests it.
func TestAClientInstallsTheCNIPluginsOnlyIfTheirChecksumIsRight(t *testing.T) {
	const standIns = `
mkdir "$DRYDOCK_ROOT/plugins" && install -m 0755 /dev/null "$DRYDOCK_ROOT/plugins/bridge" && tar -czf "$DRYDOCK_ROOT/cni.tgz" -C "$DRYDOCK_ROOT/plugins" .
sed -i "s/^CNI_SHA256='right'/CNI_SHA256=$(sha256sum <"$DRYDOCK_ROOT/cni.tgz" | cut -c 1-64)/" "$DRYDOCK_ROOT/user-data"
dnf() { :; }
modprobe() { echo "modprobe $*" >>"$DRYDOCK_ROOT/calls"; }
sysctl() { cat "${*: -1}" >>"$DRYDOCK_ROOT/calls"; }
curl() { if [[ $* == *cni-plugins-linux-arm64-* ]]; then cp "$DRYDOCK_ROOT/cni.tgz" "${*: -2:1}"; else echo "Nomad's turn" >>"$DRYDOCK_ROOT/calls" && false; fi; }
export -f dnf modprobe sysctl curl
bash "$DRYDOCK_ROOT/user-data"
`
	boot := func(checksum string) (root, said string) {
		root, client := t.TempDir(), inPool
		client.CNI.SHA256 = checksum
		if err := os.WriteFile(filepath.Join(root, "user-data"), []byte(longest.Client(client)), 0o644); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("bash", "-c", standIns)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "DRYDOCK_ROOT=" + root, "WAIT_SECONDS=0", "POLL_SECONDS=0", "AWS_EC2_METADATA_SERVICE_ENDPOINT=http://127.0.0.1:0"}
		output, _ := cmd.CombinedOutput() // it ends where the boot of any machine begins
		return root, string(output)
	}

	root, said := boot(inPool.CNI.SHA256)
	if _, missing := os.Stat(filepath.Join(root, "opt/cni/bin/bridge")); missing == nil || !strings.Contains(said, "does not have the SHA-256") {
		t.Errorf("a wrong archive was not refused: %s", said)
	}

	root, said = boot("right")
	for file, want := range map[string]string{
		"opt/cni/bin/bridge":                   "",
		"etc/modules-load.d/nomad-bridge.conf": "bridge\nbr_netfilter\n",
		"etc/nomad.d/pool.hcl":                 `bridge_network_subnet = "192.168.64.0/20"`,
		"calls": "modprobe -a bridge br_netfilter\nnet.bridge.bridge-nf-call-arptables = 1\nnet.bridge.bridge-nf-call-ip6tables = 1\n" +
			"net.bridge.bridge-nf-call-iptables = 1\nNomad's turn",
	} {
		if text, err := os.ReadFile(filepath.Join(root, file)); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v\n%s\n%s", file, want, err, text, said)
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
			os.WriteFile(filepath.Join(root, "user-data"), []byte(longest.Client(Client{CSI: true})), 0o644),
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
	setup := Setup{PluginJob: PluginJob("a", 512), Volumes: map[string]string{"a": VolumeSpec("a", "b", "c")}, SampleVolume: "a", Jobs: []Job{{Text: []byte("a"), Values: []byte("{}")}}}
	for _, script := range []string{longest.Server(3, "a", "b"), longest.Client(Client{CSI: true}), longest.Client(inPool), setup.Script(), Snapshots{}.Script()} {
		cmd := exec.Command("shellcheck", "--enable", "check-unassigned-uppercase", "-")
		if strings.Contains(script, "instance_metadata") { // which calls the first of two functions by a new name
			cmd.Args = slices.Insert(cmd.Args, 1, "--exclude", "SC2329")
		}
		cmd.Stdin = strings.NewReader(script)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	}
}
