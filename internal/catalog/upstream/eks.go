package upstream

import (
	_ "embed"
	"slices"

	"github.com/drydock/drydock/internal/catalog/shape"
)

var (
	//go:embed tables/eks-addons.txt
	addons table[[]AddonVersion]
	//go:embed tables/eks-addon-values.txt
	addonValues table[*shape.Shape]
)

// AddonVersion is a version of an EKS add-on, as DescribeAddonVersions gives it.
type AddonVersion struct {
	Version string `json:"version"`
	// Minors are the Kubernetes minor versions that it is offered for, and DefaultFor those whose default it is.
	Minors     []int `json:"minors"`
	DefaultFor []int `json:"defaultFor,omitempty"`
	// Schema is the first version that has the same schema. It is empty if the version takes no values.
	Schema string `json:"schema,omitempty"`
}

// AddonNames lists AWS's own add-ons and those of its community catalogue.
func AddonNames() []string { return addons.keys() }

// AddonsDate is the day on which AWS gave these answers.
func AddonsDate() string { return addons.date() }

// AddonVersions lists an add-on's versions for the Kubernetes versions that Drydock takes, newest first.
func AddonVersions(name string) []AddonVersion {
	versions, _ := addons.row(name)
	return versions
}

// IsFor reports whether the version is offered for a Kubernetes minor version.
func (v AddonVersion) IsFor(minor int) bool { return slices.Contains(v.Minors, minor) }

// AddonValues returns the shape of a version's configuration values.
func AddonValues(name string, version AddonVersion) *shape.Shape {
	if values, found := addonValues.row(name + " " + version.Schema); found {
		return values
	}
	return &shape.Shape{Closed: true}
}
