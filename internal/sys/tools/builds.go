package tools

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// builds holds, by source and newest first, the versions of providers that are pinned.
// Each is installed when some code asks for it.
var builds = map[string][]string{
	"hashicorp/aws":        {"6.46.0", "5.100.0"},
	"hashicorp/kubernetes": {"3.1.0", "2.38.0"},
	"hashicorp/helm":       {"3.1.2", "2.17.0"},
	"hashicorp/local":      {"2.9.0"},
	"hashicorp/tls":        {"4.3.0"},
	"hashicorp/time":       {"0.14.0"},
	"hashicorp/cloudinit":  {"2.4.0"},
	"hashicorp/null":       {"3.3.0"},
	"hashicorp/random":     {"3.9.0"},
	"hashicorp/http":       {"3.6.0"},
	"hashicorp/external":   {"2.4.0"},
	"hashicorp/archive":    {"2.8.0"},
	"alekc/kubectl":        {"2.1.3"},
}

// forks maps a provider that has no build to the fork that can stand in for it.
var forks = map[string]string{"gavinbunney/kubectl": "alekc/kubectl"}

// newestBuild is the version of one of HashiCorp's providers that Drydock's own stacks get.
func newestBuild(name string) tool {
	return providerTool("hashicorp/"+name, builds["hashicorp/"+name][0])
}

// Provider returns the binary of a provider of Drydock's own stacks, such as "aws", which it installs if need be.
func (t *Toolbox) Provider(ctx context.Context, name string) (string, error) {
	return t.build(ctx, newestBuild(name))
}

// build returns the binary of a pinned provider, which it installs if need be.
func (t *Toolbox) build(ctx context.Context, provider tool) (_ string, err error) {
	job := installation{box: t, tool: provider}
	if !job.current() {
		if job.source, err = provider.sourceOn(t.platform); err == nil {
			err = t.installAll(ctx, []installation{job})
		}
	}
	return job.providerBinary(), err
}

func (in installation) providerBinary() string {
	// conda-forge files every provider under hashicorp.
	return in.box.binariesIn(in.path(pluginsDir), "*/"+path.Base(in.tool.provider))[in.tool.version]
}

// binariesIn finds a provider's binaries, by version, in a folder that is laid out like .terraform/providers.
func (t *Toolbox) binariesIn(dir, source string) map[string]string {
	binaries := map[string]string{}
	found, _ := fs.Glob(os.DirFS(dir), path.Join("*", source, "*", t.platform.String(), "terraform-provider-*")) // a malformed source matches nothing
	for _, file := range found {
		if info, err := os.Stat(filepath.Join(dir, file)); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			binaries[strings.Split(file, "/")[3]] = filepath.Join(dir, file)
		}
	}
	return binaries
}
