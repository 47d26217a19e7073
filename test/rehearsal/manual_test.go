//go:build rehearsal

package rehearsal_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/test/manual"
	"github.com/drydock/drydock/test/synth"
)

// The table in test/manual gives each command of the documentation its scene.
func TestDocumentedCommandsWithNoAccount(t *testing.T) {
	t.Parallel()
	r := newReader(t, withNoAccount(t))
	r.prepare("drydock synth --config platform.yaml")
	r.play(manual.InProject, "DRYDOCK_CONFIG=platform.yaml")
	r.play(manual.InEmptyFolder)
	r.play(manual.InCheckout, "GOBIN="+t.TempDir(), "CDKTF_OUTDIR="+t.TempDir())
}

func TestDocumentedRehearsals(t *testing.T) {
	t.Parallel()
	r := newReader(t, withNoAccount(t))
	r.prepare("cp drydock.yaml deployed.yaml && mv their-app cdktf.out && mkdir saved-charts && drydock policy --out policies")
	r.play(manual.Rehearsing)
}

func TestDocumentedCommandsOnAnAccount(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "").lean().withMachines("demo")
	r := newReader(t, append(a.Env, "DRYDOCK_CONFIG=platform.yaml", "KUBECONFIG=.kube/demo.us-west-2.yaml"))
	r.prepare("terraform init")
	r.play(manual.BeforeDeploy)
	empty := a.added()
	r.play(manual.Deploying)
	contains(t, strings.Join(a.added(), "\n"), "cluster demo")
	for scene := manual.Deployed; scene <= manual.Destroying; scene++ {
		r.play(scene)
	}
	same(t, "left by the documented destroy", nil, a.added().Since(empty))

	left := answered(a.AWS.EC2.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.9.0.0/16")}))
	for i := range r.trials {
		r.trials[i].Text = strings.ReplaceAll(r.trials[i].Text, "vpc-0123456789abcdef0", *left.Vpc.VpcId)
	}
	r.play(manual.Destroyed)
}

// withNoAccount returns an environment that has the tools, no credentials, and no way to another host.
func withNoAccount(t *testing.T) []string {
	box, err := tools.Ensure(t.Context(), tools.Deploy, tools.Rehearse)
	must(t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a command that needs no account called %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	env := slices.DeleteFunc(box.Env(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "AWS_") || strings.HasSuffix(name, "_PROXY") || name == "DRYDOCK_CONFIG"
	})
	return append(env, "AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull, "AWS_EC2_METADATA_DISABLED=true", "KUBECONFIG="+os.DevNull,
		"HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL, "GOPROXY=off", "TMPDIR="+shortTempDir(t))
}

// reader types the documented commands, in a project that has the files which they name.
type reader struct {
	t      *testing.T
	dir    string
	env    []string
	trials []manual.Trial
}

// terraformFolders are the root modules that the pages suppose the reader to have.
var terraformFolders = []string{"network", "cluster", "apps", "given", "prod", "infra/eks", "infra/network"}

func newReader(t *testing.T, env []string) *reader {
	r := &reader{t: t, dir: filepath.Join(t.TempDir(), "demo"), trials: manual.Trials(t, manual.Lines(t, root))}
	must(t, os.CopyFS(r.dir, os.DirFS("testdata/manual")))
	must(t, os.CopyFS(filepath.Join(r.dir, "examples"), os.DirFS(filepath.Join(root, "examples"))))
	for _, folder := range terraformFolders {
		synth.Files{filepath.Join(folder, "main.tf"): string(answered(os.ReadFile("testdata/manual/main.tf")))}.Write(t, r.dir)
	}
	// The project has no sources, so make is told that the binary is built.
	synth.Files{"Makefile": fmt.Sprintf("include %s/Makefile\nbuild: ;\n", root)}.Write(t, r.dir)
	must(t, os.Mkdir(filepath.Join(r.dir, "bin"), 0o700))
	must(t, os.Symlink(binary, filepath.Join(r.dir, "bin", "drydock")))
	r.env = append(slices.Clone(env), "DRYDOCK_BIN="+binary, "GIT_CONFIG_GLOBAL="+os.DevNull)
	r.prepare("git init && git add . && git -c user.name=reader -c user.email=reader@example.com commit -m start")
	return r
}

func (r *reader) shell(script string, env ...string) *exec.Cmd {
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", `PATH="$0:$PATH"; `+script, filepath.Dir(binary))
	cmd.Dir, cmd.Env = r.dir, slices.Concat(r.env, env)
	return cmd
}

func (r *reader) prepare(script string) { succeeds(r.t, r.shell(script)) }

// cdktf asks in a menu that fills the screen.
var cdktfAsks = regexp.MustCompile(`\bcdktf (deploy|destroy) .*`)

func (r *reader) play(scene manual.Scene, env ...string) {
	for _, trial := range r.trials {
		if trial.Scene != scene {
			continue
		}
		cmd := r.shell(cdktfAsks.ReplaceAllString(trial.Text, "$0 --auto-approve"), env...)
		switch scene {
		case manual.InEmptyFolder:
			cmd.Dir = r.t.TempDir()
		case manual.InCheckout:
			cmd.Dir = root
		}
		began := time.Now()
		if output, err := typeIn(r.t, cmd); err != nil {
			r.t.Errorf("%s: %s: %v\n%s", trial.Place, trial.Text, err, output)
		}
		r.t.Logf("%4.0fs  %s", time.Since(began).Seconds(), trial.Text)
	}
}
