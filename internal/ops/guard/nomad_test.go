package guard_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestNomadIsUpgradedInSmallStepsAndNeverBack(t *testing.T) {
	running := func(version string) string {
		return nodes + `nomad: {version: "` + version + `", sha256: {x86_64: "` + strings.Repeat("a", 64) + `"}}` + "\n"
	}
	try(t, pretend.Deployed(t, running("1.10.5")),
		quiet("an older patch", running("1.10.1")),
		quiet("two releases on", running("2.0.4")),
		finds("three releases on", running("2.1.0"), "refused nomad.servers: Nomad 2.1.0 would have to serve beside 1.10.5"),
		finds("back", running("1.9.7"), "refused nomad.servers: the servers were given Nomad 1.10.5"),
		quiet("back, as no server ran it", running("1.9.7")+"giveUp: [nomad.version]"),
	)
}
