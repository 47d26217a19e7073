//go:build engine

package docs_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

func TestConfigurationsSynthesizeAndPassPreflight(t *testing.T) {
	t.Setenv("DRYDOCK_PREFLIGHT", "error")
	eachConfiguration(t, func(t *testing.T, c configuration) {
		platform, faults := config.Load(c.file)
		synth.Must(t, faults.Err())
		_, err := app.Synth(platform, app.Places{Warnings: t.Output()})
		if c.finding == "" {
			synth.Must(t, err)
		} else if err == nil || !strings.HasPrefix(err.Error(), c.finding) {
			t.Errorf("the page promises %q, and preflight says: %v", c.finding, err)
		}
	})
}
