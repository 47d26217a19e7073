// Package eksaddon reads an EKS add-on's version and values against what AWS's API said of it on one day.
package eksaddon

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

// Addon is an add-on as it is asked for.
type Addon struct {
	Name string
	// Version is empty if EKS chooses it, and Minor, the cluster's, is 0 if it is unknown.
	Version string
	Minor   int
}

// offered lists the versions for the cluster, newest first; or all, if the cluster's version is not among the facts.
func (a Addon) offered() (versions []upstream.AddonVersion, forCluster bool) {
	all := upstream.AddonVersions(a.Name)
	versions = slices.DeleteFunc(slices.Clone(all), func(v upstream.AddonVersion) bool { return !v.IsFor(a.Minor) })
	if len(versions) == 0 {
		return all, false
	}
	return versions, true
}

func (a Addon) pinned() (upstream.AddonVersion, bool) {
	all := upstream.AddonVersions(a.Name)
	if i := slices.IndexFunc(all, func(v upstream.AddonVersion) bool { return v.Version == a.Version }); i >= 0 {
		return all[i], true
	}
	return upstream.AddonVersion{}, false
}

func (a Addon) usual(offered []upstream.AddonVersion) upstream.AddonVersion {
	return offered[max(slices.IndexFunc(offered, func(v upstream.AddonVersion) bool { return slices.Contains(v.DefaultFor, a.Minor) }), 0)]
}

// CheckVersion reports a version that EKS does not offer for the cluster.
func (a Addon) CheckVersion() (faults fault.List) {
	offered, forCluster := a.offered()
	if len(offered) == 0 || a.Version == "" {
		return nil
	}
	newest, oldest, path := offered[0].Version, offered[len(offered)-1].Version, fault.At("version")
	cluster, usual := fmt.Sprintf("Kubernetes 1.%d", a.Minor), a.usual(offered).Version
	if !forCluster {
		cluster = "the Kubernetes versions that Drydock knows"
	}
	remedy := fmt.Sprintf("remove it to get EKS's default, or give one from %s to %s; the default was %s", oldest, newest, usual)
	pinned, known := a.pinned()
	switch {
	case !strings.Contains(a.Version, "-eksbuild."):
		faults.Add(path, a.Version, "lacks the -eksbuild number that every version of "+a.Name+" has", remedy)
	case semver.Compare(a.Version, oldest) < 0:
		faults.Add(path, a.Version, "is older than any version of "+a.Name+" that EKS offers for "+cluster, remedy)
	case !forCluster, known && pinned.IsFor(a.Minor):
	case known && a.Minor < pinned.Minors[0], a.Name == "kube-proxy" && semver.Compare(a.Version, fmt.Sprintf("v1.%d.0-0", a.Minor+1)) >= 0:
		faults.Add(path, a.Version, "is too new for "+cluster, remedy)
	case known || !a.mayBeLater(offered):
		faults.Warn(path, a.Version, "was not offered for "+cluster+" on "+upstream.AddonsDate(), remedy+". `drydock doctor` asks AWS")
	}
	return faults
}

// mayBeLater reports whether a version follows on from those known: as a later build of one line, or as a later line.
func (a Addon) mayBeLater(offered []upstream.AddonVersion) bool {
	line := slices.IndexFunc(offered, func(v upstream.AddonVersion) bool {
		return semver.MajorMinor(v.Version) == semver.MajorMinor(a.Version)
	})
	if line >= 0 {
		return semver.Compare(a.Version, offered[line].Version) > 0
	}
	var major, minor, newestMajor, newestMinor int
	_, _ = fmt.Sscanf(a.Version, "v%d.%d", &major, &minor) // what is not read stays 0, and so is not later
	_, _ = fmt.Sscanf(offered[0].Version, "v%d.%d", &newestMajor, &newestMinor)
	const linesInAYear = 16
	return major == newestMajor && minor > newestMinor && minor <= newestMinor+linesInAYear || major == newestMajor+1 && minor <= linesInAYear
}

// CheckValues reports plain values that the add-on's schema refuses.
func (a Addon) CheckValues(values any) (faults fault.List) {
	offered, _ := a.offered()
	if len(offered) == 0 {
		return nil
	}
	if values == nil {
		values = map[string]any{}
	}
	pinned, exact := a.pinned()
	if exact {
		return Refusals(upstream.AddonValues(a.Name, pinned), values)
	}
	// The default moves on, and a deployed add-on keeps an earlier one. So only what every version refuses is sure.
	usual := upstream.AddonValues(a.Name, a.usual(offered)).Check(values)
	for _, m := range upstream.AddonValues(a.Name, offered[0]).Check(values) {
		same := func(other shape.Mismatch) bool { return other.Path.String() == m.Path.String() }
		if !slices.ContainsFunc(usual, same) {
			continue
		}
		m.Warning = isDoubtful(m) || m.MayBeNew() || slices.ContainsFunc(offered, func(v upstream.AddonVersion) bool {
			return v.Schema == v.Version && !slices.ContainsFunc(upstream.AddonValues(a.Name, v).Check(values), func(other shape.Mismatch) bool {
				return same(other) || len(other.Path) < len(m.Path) && slices.Equal(other.Path, m.Path[:len(other.Path)])
			})
		})
		if m.MayBeNew() {
			m.Problem += " of " + a.Name + " " + offered[0].Version + ", the newest on " + upstream.AddonsDate()
		}
		faults = append(faults, m.Fault)
	}
	return faults
}

// Refusals compares values with the schema of the very version that gets them.
func Refusals(schema *shape.Shape, values any) (faults fault.List) {
	for _, m := range schema.Check(values) {
		m.Warning = isDoubtful(m)
		faults = append(faults, m.Fault)
	}
	return faults
}

// isDoubtful allows that EKS may not enforce formats, and may look for required keys only when values are sent.
func isDoubtful(m shape.Mismatch) bool {
	return m.Cause == shape.WrongFormat || m.Cause == shape.MissingKey && len(m.Path) == 1
}
