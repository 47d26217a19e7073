//go:build engine

package hyperpod

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// standIns record their calls. What is mounted and what runs are lines in two files.
var standIns = map[string]string{
	"mountpoint": `grep -qxF "$2" "$ROOT/mounted"`,
	"mount":      `[ ! -e "$ROOT/mount-fails" ] && echo "$3" >>"$ROOT/mounted"`,
	"systemctl":  `[ "$1" != is-active ] || grep -qxF "$3" "$ROOT/running"`,
	"modprobe":   `exit 1`,
	"sleep":      `:`,
}

type node struct {
	t    *testing.T
	root string
}

func newNode(t *testing.T, diskMounted bool) node {
	n := node{t, t.TempDir()}
	for name, body := range standIns {
		n.write("bin/"+name, "#!/bin/sh\necho \""+name+" $*\" >>\"$ROOT/calls\"\n"+body+"\n")
	}
	n.write("on_create.sh", OnCreate)
	n.write("var/lib/containerd/pause", "image")
	n.write("opt/sagemaker/containerd/stale", "from before an update")
	n.write("running", "containerd\n")
	n.write("etc/fstab", "")
	n.write("mounted", map[bool]string{true: n.root + "/opt/sagemaker\n"}[diskMounted])
	return n
}

func (n node) write(name, content string) {
	file := filepath.Join(n.root, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		n.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o755); err != nil {
		n.t.Fatal(err)
	}
}

// read returns "" for a missing file, and paths as they would be on a real node.
func (n node) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(n.root, name))
	return strings.ReplaceAll(string(content), n.root, "")
}

func (n node) run() error {
	script := exec.Command("bash", filepath.Join(n.root, "on_create.sh"))
	script.Env = []string{"ROOT=" + n.root, "PATH=" + n.root + "/bin:" + os.Getenv("PATH")}
	return script.Run()
}

const log = "var/log/provision/provisioning.log"

func TestOnCreateMovesDataToTheDiskOnce(t *testing.T) {
	n := newNode(t, true)
	for range 2 {
		if err := n.run(); err != nil {
			t.Fatalf("%v\n%s", err, n.read(log))
		}
	}
	if n.read("opt/sagemaker/containerd/pause") != "image" || n.read("opt/sagemaker/containerd/stale") != "" {
		t.Error("the disk does not hold exactly the image's content")
	}
	var changes []string
	for call := range strings.Lines(n.read("calls")) {
		if strings.HasPrefix(call, "mount ") || strings.HasPrefix(call, "systemctl st") {
			changes = append(changes, call)
		}
	}
	const want = "systemctl stop containerd\nmount --bind /opt/sagemaker/containerd /var/lib/containerd\nsystemctl start containerd\n" +
		"mount --bind /opt/sagemaker/kubelet /var/lib/kubelet\n"
	if got := strings.Join(changes, ""); got != want {
		t.Errorf("got the calls\n%s", got)
	}
	if fstab := n.read("etc/fstab"); strings.Count(fstab, "\n") != 2 || !strings.HasPrefix(fstab, "/opt/sagemaker/containerd /var/lib/containerd none bind") {
		t.Errorf("got the fstab\n%s", fstab)
	}
	if !strings.Contains(n.read("etc/systemd/system/kubelet.service.d/drydock-disk.conf"), "RequiresMountsFor=/var/lib/kubelet") {
		t.Error("the kubelet could start before its mount")
	}
}

func TestOnCreateSucceedsWithNoDisk(t *testing.T) {
	n := newNode(t, false)
	if err := n.run(); err != nil || n.read("etc/fstab") != "" || !strings.Contains(n.read(log), "stay on the root disk") {
		t.Errorf("%v\n%s", err, n.read(log))
	}
}

func TestOnCreateFailsLoudlyAndLingers(t *testing.T) {
	n := newNode(t, true)
	n.write("mount-fails", "")
	if err := n.run(); err == nil || !strings.Contains(n.read(log), "failed with status 1") || !strings.HasSuffix(n.read("calls"), "sleep 60\n") {
		t.Errorf("%v\n%s", err, n.read(log))
	}
}
