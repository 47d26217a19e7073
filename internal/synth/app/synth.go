package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/synth/jsiierr"
	"github.com/drydock/drydock/internal/synth/jsiinode"
	"github.com/drydock/drydock/stacks"
)

// Places are where a synthesis and its stacks write. An empty one is beside the configuration.
type Places struct {
	OutDir, StateDir, KubeconfigDir, ChartsDir string
	// ConfigFile, if set, is noted in the output, so that a later change of name or region in it is noticed.
	ConfigFile string
	// Warnings gets preflight's. Default: standard error.
	Warnings io.Writer
}

// Stack is a synthesized stack.
type Stack struct {
	Name      string
	DependsOn []string
	// Dir is the absolute path of its folder.
	Dir string
	// Kubernetes is set if it has Kubernetes or Helm resources.
	Kubernetes bool
}

// Synth writes the platform's stacks and returns them in deploy order. If it
// fails, as it does for an error of preflight, earlier output is as it was.
func Synth(p *config.Platform, places Places) ([]Stack, error) {
	return synthIf(p, places, stacks.Compose, func(dir string) error {
		return enforcePreflight(dir, p, cmp.Or[io.Writer](places.Warnings, os.Stderr))
	})
}

// SynthUnchecked is Synth without preflight, for a caller that reads the output and deploys nothing.
func SynthUnchecked(p *config.Platform, places Places) ([]Stack, error) {
	return synthIf(p, places, stacks.Compose, func(string) error { return nil })
}

type composer func(cdktf.App, *config.Platform, stacks.Places) ([]cdktf.TerraformStack, error)

func synthIf(p *config.Platform, places Places, compose composer, accept func(dir string) error) ([]Stack, error) {
	outDir, err := resolve(cmp.Or(places.OutDir, filepath.Join(home(p), "cdktf.out")))
	if err != nil {
		return nil, err
	}
	if err := refuseOtherPlatform(outDir, p); err != nil {
		return nil, err
	}
	stateDir, stateErr := fromStack(outDir, cmp.Or(places.StateDir, StateDir(p)))
	kubeconfigDir, kubeconfigErr := fromStack(outDir, cmp.Or(places.KubeconfigDir, KubeconfigDir(p)))
	chartsDir, chartsErr := fromStack(outDir, cmp.Or(places.ChartsDir, ChartsDir(p)))
	if err := errors.Join(stateErr, kubeconfigErr, chartsErr); err != nil {
		return nil, err
	}

	// Inside the output folder, so that files can be renamed into place.
	staging, err := makeStaging(outDir)
	if err != nil {
		return nil, fmt.Errorf("cannot write to the output folder %s: %w; make room there, or choose another with CDKTF_OUTDIR", outDir, err)
	}
	defer os.RemoveAll(staging)
	synthesized, err := synthInto(staging, p, compose, stacks.Places{
		StateDir: stateDir, KubeconfigDir: kubeconfigDir, ChartsDir: chartsDir, OutDir: outDir,
	})
	if err != nil && strings.Contains(err.Error(), "ENOSPC") { // which is all that Node says
		return nil, fmt.Errorf("the disk of the output folder %s, or of %s, is full; make room there", outDir, os.TempDir())
	} else if err != nil {
		return nil, err
	}
	if err := accept(staging); err != nil {
		return nil, err
	}
	for i := range synthesized {
		synthesized[i].Dir = filepath.Join(outDir, "stacks", synthesized[i].Name)
	}
	if err := noteConfigFile(staging, outDir, places.ConfigFile); err != nil {
		return nil, err
	}
	return synthesized, install(staging, outDir)
}

func synthInto(dir string, p *config.Platform, compose composer, places stacks.Places) (_ []Stack, err error) {
	defer jsiierr.Recover(&err)
	jsiinode.Start()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &dir, StackTraces: new(false)})
	if *app.HclOutput() {
		return nil, errors.New("cdktf's HCL output corrupts scripts and quoted text; leave out --hcl, as Terraform reads the JSON directly")
	}
	composed, err := compose(app, p, places)
	if err != nil {
		return nil, err
	}
	app.Synth()
	var synthesized []Stack
	for _, stack := range composed {
		node := stack.Node()
		described := Stack{Name: *node.Id(), Kubernetes: node.TryFindChild(new("api")) != nil} // its gate
		for _, dependency := range *stack.Dependencies() {
			described.DependsOn = append(described.DependsOn, synthesized[slices.Index(composed, dependency)].Name)
		}
		synthesized = append(synthesized, described)
	}
	return synthesized, nil
}

// fromStack returns the way to dir from a stack's folder, so that the output holds no absolute path.
func fromStack(outDir, dir string) (string, error) {
	dir, err := resolve(dir)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(filepath.Join(outDir, "stacks", "any"), dir)
	return filepath.ToSlash(relative), err
}

// resolve returns an absolute path with the links in its existing part
// followed, as the kernel will follow them when it meets a "..".
func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	for existing := path; ; existing = filepath.Dir(existing) {
		if target, err := filepath.EvalSymlinks(existing); err == nil || existing == filepath.Dir(existing) {
			return filepath.Join(target, strings.TrimPrefix(path, existing)), err
		}
	}
}
