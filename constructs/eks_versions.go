package constructs

import (
	"fmt"
	"time"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/input/check"
)

const (
	newestMinor = 37
	// suggestedVersion appears in remedies only. It is no default.
	suggestedVersion = "1.36"
)

func checkVersion(faults *fault.List, version string, now time.Time) {
	path, remedy := fault.At("version"), fmt.Sprintf("give a Kubernetes minor version, such as %q", suggestedVersion)
	check.Required(faults, path, version, remedy+"; Drydock never chooses one, so that it never upgrades a cluster unasked")
	if !check.Known(version) {
		return
	}
	minor, ok := eksfacts.Minor(version)
	ends, today := eksfacts.SupportOf(minor), now.UTC().Format(time.DateOnly)
	const upgrade = "upgrade one minor version at a time"
	switch {
	case !ok:
		faults.Add(path, version, "is not a minor version", remedy)
	case minor < eksfacts.OldestMinor:
		faults.Add(path, version, "is older than any version that EKS runs", remedy)
	case minor > newestMinor:
		faults.Warn(path, version, "is newer than this release of Drydock knows", "check that EKS offers it")
	case ends.Extended != "" && today > ends.Extended:
		faults.Warn(path, version, "left support on "+ends.Extended+", so EKS creates no new cluster with it", upgrade)
	case today > ends.Standard:
		faults.Warn(path, version, "has left standard support, so EKS charges extra for it", upgrade)
	}
}
