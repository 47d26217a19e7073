package tools

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/drydock/drydock/test/filetree"
)

// makers stands in for the hosts of releases. Each program prints the location that it came from.
type makers map[string][]byte

// fakeEngine installs the provider that main.tf asks for, built for the given platform.
const fakeEngine = `[ "$1" = init ] || exit 0
set -- $(sed -n 's/.*source = "\(.*\)", version = "\(.*\)".*/\1 \2/p' main.tf)
dir=.terraform/providers/registry.example/$1/$2/%s
mkdir -p $dir && printf '#!/bin/sh\necho the registry\n' >$dir/terraform-provider-x && chmod +x $dir/terraform-provider-x
`

// publish serves a file with programs at these paths, or the bare program, and adds it to a list of checksums.
func (m makers) publish(t *testing.T, p platform, location, checksums string, programs ...string) {
	script := fmt.Appendf(nil, "#!/bin/sh\necho %s\n"+fakeEngine, location, p)
	files := fstest.MapFS{}
	for _, program := range programs {
		files[program] = &fstest.MapFile{Data: script, Mode: 0o755}
		for dir := path.Dir(program); dir != "."; dir = path.Dir(dir) {
			files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755}
		}
	}
	var packed bytes.Buffer
	var err error
	switch path.Ext(location) {
	case ".zip":
		archive := zip.NewWriter(&packed)
		err = errors.Join(archive.AddFS(files), archive.Close())
	case ".gz":
		compressed := gzip.NewWriter(&packed)
		archive := tar.NewWriter(compressed)
		err = errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	default:
		packed.Write(script)
	}
	if err != nil {
		t.Fatal(err)
	}
	m[location] = packed.Bytes()
	if checksums == ".sha256" { // as Kubernetes has it
		m[location+checksums] = fmt.Appendf(nil, "%x", sha256.Sum256(packed.Bytes()))
		return
	}
	m[path.Dir(location)+"/"+checksums] = fmt.Appendf(nil, "%064d  another.zip\n%x  %s\n", 0, sha256.Sum256(packed.Bytes()), path.Base(location))
}

func (m makers) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if content, found := m[r.URL.Path[1:]]; found {
		_, _ = w.Write(content)
		return
	}
	http.NotFound(w, r)
}

// serveReleases publishes one platform's files, by the names that their makers give them.
func serveReleases(t *testing.T, p platform) makers {
	m, under, dash := makers{}, p.os+"_"+p.arch, p.os+"-"+p.arch
	node := "node-v22.22.3-" + strings.Replace(dash, "amd64", "x64", 1)
	etcdFile := "etcd-v3.6.5-" + dash + map[string]string{"linux": ".tar.gz", "darwin": ".zip"}[p.os]
	m.publish(t, p, "releases.hashicorp.com/terraform/1.15.5/terraform_1.15.5_"+under+".zip", "terraform_1.15.5_SHA256SUMS", "terraform")
	m.publish(t, p, "releases.hashicorp.com/nomad/1.11.3/nomad_1.11.3_"+under+".zip", "nomad_1.11.3_SHA256SUMS", "nomad")
	m.publish(t, p, "github.com/opentofu/opentofu/releases/download/v1.11.5/tofu_1.11.5_"+under+".tar.gz", "tofu_1.11.5_SHA256SUMS", "tofu")
	m.publish(t, p, "nodejs.org/dist/v22.22.3/"+node+".tar.gz", "SHASUMS256.txt", node+"/bin/node", node+"/bin/npm", node+"/bin/npx")
	m.publish(t, p, "github.com/etcd-io/etcd/releases/download/v3.6.5/"+etcdFile, "SHA256SUMS", "etcd-v3.6.5-"+dash+"/etcd")
	m.publish(t, p, "get.helm.sh/helm-v4.2.0-"+dash+".tar.gz", "helm-v4.2.0-"+dash+".tar.gz.sha256sum", dash+"/helm")
	m.publish(t, p, "github.com/jqlang/jq/releases/download/jq-1.8.2/jq-"+strings.Replace(dash, "darwin", "macos", 1), "sha256sum.txt")
	m.publish(t, p, "github.com/traefik/traefik/releases/download/v3.7.1/traefik_v3.7.1_"+under+".tar.gz", "traefik_v3.7.1_checksums.txt", "traefik")
	for _, program := range map[string][]string{"linux": {"kubectl", "kube-apiserver", "kube-controller-manager", "kube-scheduler"}, "darwin": {"kubectl"}}[p.os] {
		m.publish(t, p, "dl.k8s.io/v1.34.3/bin/"+p.os+"/"+p.arch+"/"+program, ".sha256")
	}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	t.Setenv(mirrorVariable, server.URL)
	return m
}

// fakeConda makes any of the programs and providers.
const fakeConda = `#!/bin/sh
for pin; do :; done
name=${pin#terraform-provider-}
dir=$4/plugins/registry.terraform.io/hashicorp/${name%=*}/${pin#*=}/linux_amd64
mkdir -p "$4/bin" "$dir"
for file in "$dir/terraform-provider-x" $(for program in node npm npx terraform tofu aws moto_server etcd kubectl helm nomad jq traefik \
	kube-apiserver kube-controller-manager kube-scheduler; do echo "$4/bin/$program"; done); do
	printf '#!/bin/sh\necho conda-forge\n' >"$file" && chmod +x "$file"
done
`

// bareMachine has on PATH these scripts, and what any Unix has.
func bareMachine(t *testing.T, scripts filetree.Files) {
	bin := filetree.Write(t, scripts)
	for _, program := range []string{"tar", "gzip", "mkdir", "chmod", "sed"} {
		file, err := exec.LookPath(program)
		if err = errors.Join(err, os.Symlink(file, filepath.Join(bin, program))); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	t.Setenv("TERRAFORM_BINARY_NAME", "")
}

func printing(text string) string { return "#!/bin/sh\necho '" + text + "'\n" }

func origin(t *testing.T, program string) string {
	t.Helper()
	printed, err := exec.CommandContext(t.Context(), program).Output()
	if err != nil {
		t.Errorf("%s: %v", program, err)
	}
	return strings.TrimSpace(string(printed))
}

func TestEveryPlatformDeploysWithoutConda(t *testing.T) {
	for _, p := range everywhere {
		for engine, host := range map[string]string{"terraform": "releases.hashicorp.com", "tofu": "github.com"} {
			t.Run(p.String()+"/"+engine, func(t *testing.T) {
				bareMachine(t, filetree.Files{"aws": printing("aws-cli/2.31.0 Python/3.13.7")})
				t.Setenv("TERRAFORM_BINARY_NAME", engine)
				serveReleases(t, p)
				box := boxIn(t.TempDir(), p)
				if err := box.ensure(t.Context(), Apply()); err != nil {
					t.Fatal(err)
				}
				for program, want := range map[string]string{engine: host, "node": "nodejs.org", "aws": "aws-cli/2.31.0"} {
					if got := origin(t, box.Path(program)); !strings.HasPrefix(got, want) {
						t.Errorf("%s is from %s, not %s", program, got, want)
					}
				}
				for _, registry := range []string{terraformRegistry, openTofuRegistry} {
					found, _ := filepath.Glob(filepath.Join(box.root, "*", pluginsDir, registry, "hashicorp", "*", "*", p.String(), "*"))
					if len(found) != 4 || !strings.Contains(found[0], "/aws/6.46.0/") || origin(t, found[0]) != "the registry" {
						t.Errorf("the providers of %s are %v", registry, found)
					}
				}
			})
		}
	}
}

func TestEachPlatformsRehearsal(t *testing.T) {
	for _, c := range []struct {
		platform platform
		set      Set
		// from holds the beginning of each program's origin.
		from map[string]string
	}{
		{linuxAMD64, slices.Concat(Rehearse, Nomad, Traefik), map[string]string{"etcd": "conda", "kube-apiserver": "conda", "nomad": "conda", "moto_server": "conda"}},
		{linuxARM64, slices.Concat(Rehearse, Nomad, Traefik), map[string]string{
			"etcd": "github.com", "kube-apiserver": "dl.k8s.io", "kube-scheduler": "dl.k8s.io/v1.34.3/bin/linux/arm64/kube-scheduler", "helm": "get.helm.sh",
			"nomad": "releases.hashicorp.com", "jq": "github.com", "traefik": "github.com", "moto_server": "conda", "aws": "conda",
		}},
		{darwinARM64, slices.Concat(Rehearse, Set{jq}), map[string]string{
			"etcd": "github.com", "kube-apiserver": "conda", "kubectl": "dl.k8s.io", "helm": "get.helm.sh", "jq": "github.com", "moto_server": "conda",
		}},
	} {
		t.Run(c.platform.String(), func(t *testing.T) {
			bareMachine(t, filetree.Files{"micromamba": fakeConda})
			serveReleases(t, c.platform)
			box := boxIn(t.TempDir(), c.platform)
			if err := box.ensure(t.Context(), c.set); err != nil {
				t.Fatal(err)
			}
			for program, want := range c.from {
				if got := origin(t, box.Path(program)); !strings.HasPrefix(got, want) {
					t.Errorf("%s is from %s, not %s", program, got, want)
				}
			}
		})
	}
}

func TestWhatAPlatformLacksIsNamedBeforeAnythingIsFetched(t *testing.T) {
	conda := filetree.Files{"micromamba": fakeConda, "nomad": printing("Nomad v1.11.3")}
	for name, c := range map[string]struct {
		platform platform
		onPath   filetree.Files
		set      Set
		want     []string
	}{
		"Kubernetes on an Intel Mac": {darwinAMD64, conda, Servers, []string{"kubernetes-server 1.34.3 cannot be used on darwin_amd64", "container image"}},
		"Nomad on a Mac":             {darwinARM64, conda, Nomad, []string{"127.0.0.0/8", "container image"}},
		"no conda":                   {linuxARM64, nil, Servers, []string{"moto 5.1.22 comes from conda-forge", "container image", "AWS's own installer"}},
		"another system":             {platform{"freebsd", "amd64"}, conda, Set{terraform}, []string{"no build for freebsd_amd64"}},
	} {
		t.Run(name, func(t *testing.T) {
			bareMachine(t, c.onPath)
			serveReleases(t, c.platform)
			box := boxIn(filepath.Join(t.TempDir(), "tools"), c.platform)
			err := box.ensure(t.Context(), slices.Concat(Helm, c.set))
			for _, want := range c.want {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("the error lacks %q: %v", want, err)
				}
			}
			if firstExisting(box.root) != "" {
				t.Error("something was installed")
			}
		})
	}
}

func TestAReleaseThatIsNotAsPublishedIsRefused(t *testing.T) {
	const file = "dl.k8s.io/v1.34.3/bin/linux/arm64/kubectl"
	for want, spoil := range map[string]func(makers){
		"its makers publish": func(m makers) { m[file] = append(m[file], '\n') },
		"has no checksum":    func(m makers) { m[file+".sha256"] = []byte("<html>Sign in to the proxy</html>") },
		"404 Not Found":      func(m makers) { delete(m, file) },
	} {
		t.Run(want, func(t *testing.T) {
			bareMachine(t, nil)
			spoil(serveReleases(t, linuxARM64))
			box := boxIn(t.TempDir(), linuxARM64)
			if err := box.ensure(t.Context(), Set{kubectl}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			if left, _ := os.ReadDir(filepath.Join(box.root, kubectl.folder())); len(left) > 0 {
				t.Errorf("%v is left", left)
			}
		})
	}
}

func TestAProgramOnPathIsUsedIfItsVersionWillDo(t *testing.T) {
	for _, c := range []struct {
		tool   tool
		script string
		used   bool
	}{
		{terraform, printing("Terraform v1.15.5\non linux_amd64"), true},
		{terraform, printing("Terraform v1.16.0"), true},
		{terraform, printing("Terraform v1.5.7\n\nYour version is out of date! The latest is 1.15.5."), false},
		{terraform, "#!/bin/sh\n[ -d \"$HOME\" ] && echo Terraform v1.15.5\n", false}, // a version manager's shim
		{terraform, printing("no version here"), false},
		{anyNode, "#!/bin/sh\n[ -d \"$HOME\" ] && echo v24.1.0\n", true},
		{anyNode, printing("v18.20.0"), false},
		{pinnedNode, printing("v24.1.0"), false},
		{awsCLI, printing("aws-cli/1.42.0 Python/3.11.2"), false},
		{kubectl, printing("Client Version: v1.36.1-eks-abc123\nKustomize Version: v5.7.1"), true},
		{etcd, printing("etcd Version: 3.4.23"), true},
		{jq, printing("jq-1.6"), false},
		{jq, printing("jq-1.7.1-apple"), true},
		{kubernetesServers, printing("Kubernetes v1.34.3"), false}, // without the other two
	} {
		t.Run(c.tool.name, func(t *testing.T) {
			t.Setenv("HOME", t.TempDir())
			bareMachine(t, filetree.Files{"micromamba": fakeConda, c.tool.programs[0]: c.script})
			jobs, err := boxIn(t.TempDir(), linuxAMD64).choose(t.Context(), Set{c.tool})
			if err != nil || (len(jobs) == 0) != c.used {
				t.Errorf("with %q, it would install %d tools (%v)", c.script, len(jobs), err)
			}
		})
	}
}

func TestTheCDKTFCommandLineGetsThePinnedNode(t *testing.T) {
	for _, set := range []Set{{anyNode, pinnedNode}, {pinnedNode, anyNode}} {
		t.Run("", func(t *testing.T) {
			bareMachine(t, filetree.Files{"micromamba": fakeConda, "node": printing("v24.1.0")})
			box := boxIn(t.TempDir(), linuxAMD64)
			if err := box.ensure(t.Context(), set); err != nil || origin(t, box.Path("node")) != "conda-forge" {
				t.Errorf("node is %s (%v)", box.Path("node"), err)
			}
		})
	}
}

func TestEveryRuleOfVersionsAdmitsThePinnedOne(t *testing.T) {
	for _, pinned := range slices.Concat(Node, Deploy, Rehearse, Nomad, Traefik) {
		if pinned.onPath == nil || pinned.name == etcd.name { // which has a version for each source
			continue
		}
		if program := filetree.Write(t, filetree.Files{"program": printing(pinned.version)}) + "/program"; !pinned.onPath.admits(t.Context(), program) {
			t.Errorf("%s is not %s", pinned, pinned.onPath.allowed)
		}
	}
}
