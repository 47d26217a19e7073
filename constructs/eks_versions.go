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

// supportEnds gives the last days of standard and of extended support. A
// standard date is left out once it has passed; an extended one if unannounced.
var supportEnds = map[int]struct{ standard, extended string }{
	30: {extended: "2026-07-23"},
	31: {extended: "2026-11-26"},
	32: {extended: "2027-03-23"},
	33: {extended: "2027-07-29"},
	34: {extended: "2027-12-02"},
	35: {"2027-03-27", "2028-03-27"},
	36: {"2027-08-02", "2028-08-02"},
	37: {standard: "2027-12-01"},
}

func checkVersion(faults *fault.List, version string, now time.Time) {
	path, remedy := fault.At("version"), fmt.Sprintf("give a Kubernetes minor version, such as %q", suggestedVersion)
	check.Required(faults, path, version, remedy+"; Drydock never chooses one, so that it never upgrades a cluster unasked")
	if !check.Known(version) {
		return
	}
	minor, ok := eksfacts.Minor(version)
	ends, today := supportEnds[minor], now.UTC().Format(time.DateOnly)
	const upgrade = "upgrade one minor version at a time"
	switch {
	case !ok:
		faults.Add(path, version, "is not a minor version", remedy)
	case minor < eksfacts.OldestMinor:
		faults.Add(path, version, "is older than any version that EKS runs", remedy)
	case minor > newestMinor:
		faults.Warn(path, version, "is newer than this release of Drydock knows", "check that EKS offers it")
	case ends.extended != "" && today > ends.extended:
		faults.Warn(path, version, "left support on "+ends.extended+", so EKS creates no new cluster with it", upgrade)
	case today > ends.standard:
		faults.Warn(path, version, "has left standard support, so EKS charges extra for it", upgrade)
	}
}
