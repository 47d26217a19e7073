// Package app is the cdktf app: it loads a configuration and synthesizes its
// stacks. It links no AWS SDK and no Kubernetes client, so `go run .` stays quick.
package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/aws/jsii-runtime-go"

	"github.com/drydock/drydock/config"
)

// ConfigPath returns the configuration that the environment names.
func ConfigPath() string { return cmp.Or(os.Getenv("DRYDOCK_CONFIG"), "drydock.yaml") }

// RehearsalVariable names the rehearsal's folder, in a rehearsal's shell.
const RehearsalVariable = "DRYDOCK_REHEARSAL"

// home is the folder that holds a platform's state and other products. A rehearsal's shell has its own, and so never touches the project's.
func home(p *config.Platform) string { return cmp.Or(os.Getenv(RehearsalVariable), p.Dir) }

// OwnOutDir returns an output folder that no other platform uses. It is as deep
// as cdktf.out, so the relative paths in the stacks are the same in both.
func OwnOutDir(p *config.Platform) string {
	return filepath.Join(home(p), "cdktf.out."+p.Name+"."+p.Region)
}

// CLIOutDir returns the folder in which the cdktf CLI looks for the stacks.
func CLIOutDir() string { return cmp.Or(os.Getenv("CDKTF_OUTDIR"), "cdktf.out") }

// ChartsDir returns the folder that `drydock fetch` fills.
func ChartsDir(p *config.Platform) string { return filepath.Join(home(p), ".charts") }

// StateDir returns the folder of local state.
func StateDir(p *config.Platform) string { return filepath.Join(home(p), ".state") }

// KubeconfigDir returns the folder that the kubeconfig is written to.
func KubeconfigDir(p *config.Platform) string { return filepath.Join(home(p), ".kube") }

// Load reads a configuration, and prints its warnings.
func Load(path string, warnings io.Writer) (*config.Platform, error) {
	platform, faults := config.Load(path)
	for _, warning := range faults.Warnings() {
		fmt.Fprintln(warnings, warning)
	}
	return platform, faults.Err()
}

// Run is the app as the cdktf CLI calls it, with its settings in the environment.
func Run(stderr io.Writer) error {
	return SynthForCLI(ConfigPath(), stderr, func() error { return nil })
}

// SynthForCLI writes the stacks where the cdktf CLI looks for them. It calls prepare once it knows that Node is needed.
func SynthForCLI(configFile string, stderr io.Writer, prepare func() error) error {
	cli := callingCLI()
	if cli.verb == "destroy" {
		if err := claim(CLIOutDir(), cli.holder); err != nil {
			return err
		}
		return errors.Join(teardownForCLI(configFile, cli.arguments, stderr), noteProgram(CLIOutDir(), cli))
	}
	platform, err := Load(configFile, stderr)
	if err == nil {
		err = prepare()
	}
	if err == nil {
		_, err = Synth(platform, Places{OutDir: CLIOutDir(), ConfigFile: configFile, Warnings: stderr})
	}
	if err != nil {
		return err
	}
	if cli.verb == "deploy" {
		_ = claim(CLIOutDir(), cli.holder) // another deploy may hold it, and then of the same stacks
	}
	return noteProgram(CLIOutDir(), cli)
}

// Close stops Node, if it was started. A later synthesis starts it again.
func Close() { jsii.Close() }
