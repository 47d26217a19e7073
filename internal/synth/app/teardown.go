package app

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/yamlfile"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/stacks"
)

// LoadForDestroy reads a configuration that may have mistakes, as long as it says which platform it is.
func LoadForDestroy(path string, warnings io.Writer) (platform *config.Platform, valid bool, err error) {
	platform, faults := config.Load(path)
	if platform != nil {
		return platform, true, nil
	}
	partial, document, _ := yamlfile.Read[config.Platform](path) // Load has its faults
	if document == nil || slices.ContainsFunc(faults, func(f fault.Fault) bool {
		return !f.Warning && len(f.Path) == 1 && (f.Path[0] == "name" || f.Path[0] == "region")
	}) {
		return nil, false, faults.Err()
	}
	fmt.Fprintf(warnings, "warning: %s has mistakes, which `drydock check` names. A destroy goes by the state, and does not mind them.\n", path)
	partial.Dir, err = filepath.Abs(filepath.Dir(path))
	return &partial, false, err
}

// Check returns the error that a synthesis would end with.
func Check(p *config.Platform) error {
	dir, err := os.MkdirTemp("", "drydock-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	_, err = Synth(p, Places{OutDir: dir, Warnings: io.Discard})
	return err
}

// Lift names the cluster, or a bucket, whose protection on AWS is to be lifted just before it is deleted.
type Lift struct{ Stack, Address, Bucket string }

// SynthTeardown writes the named stacks as a destroy needs them.
func SynthTeardown(p *config.Platform, places Places, names []string, lifts []Lift) ([]Stack, error) {
	compose := func(app cdktf.App, p *config.Platform, places stacks.Places) ([]cdktf.TerraformStack, error) {
		composed, err := stacks.ComposeTeardown(app, p, places, names)
		for _, stack := range composed {
			for _, lift := range lifts {
				if lift.Stack == *stack.Node().Id() {
					target := p.Resolve().Target()
					hook.BeforeDeleting(stack, lift.Address, hook.Unprotect{Target: target, Bucket: lift.Bucket})
				}
			}
		}
		return composed, err
	}
	return synthIf(p, places, compose, func(string) error { return nil })
}

// teardownForCLI leaves the synthesis to the drydock program, since only the state knows what there is to destroy.
func teardownForCLI(configFile string, arguments []string, stderr io.Writer) error {
	cmd := exec.Command("sh", append([]string{"-c", hook.Launcher, "drydock", hook.TeardownCommand, "--"}, arguments...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "DRYDOCK_CONFIG="+configFile), stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the destroy did not begin (%w)", err)
	}
	return nil
}
