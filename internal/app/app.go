// Package app is the cdktf app: it loads a configuration and synthesizes its
// stacks. It links no AWS SDK and no Kubernetes client, so `go run .` stays quick.
package app

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/aws/jsii-runtime-go"

	"github.com/drydock/drydock/config"
)

// ConfigPath returns the configuration that the environment names.
func ConfigPath() string { return cmp.Or(os.Getenv("DRYDOCK_CONFIG"), "drydock.yaml") }

// OwnOutDir returns an output folder that no other platform uses. It is as deep
// as cdktf.out, so the relative paths in the stacks are the same in both.
func OwnOutDir(p *config.Platform) string {
	return filepath.Join(p.Dir, "cdktf.out."+p.Name+"."+p.Region)
}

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
	platform, err := Load(ConfigPath(), stderr)
	if err != nil {
		return err
	}
	_, err = Synth(platform, Places{OutDir: cmp.Or(os.Getenv("CDKTF_OUTDIR"), "cdktf.out")})
	return err
}

// Close stops Node, if it was started. Nothing can be synthesized afterwards.
func Close() { jsii.Close() }
