//go:build engine

package docs_test

import (
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

func TestConfigurationsSynthesizeAndPassPreflight(t *testing.T) {
	t.Setenv("DRYDOCK_PREFLIGHT", "error")
	eachConfiguration(t, func(t *testing.T, file string) {
		platform, faults := config.Load(file)
		synth.Must(t, faults.Err())
		_, err := app.Synth(platform, app.Places{Warnings: t.Output()})
		synth.Must(t, err)
	})
}
