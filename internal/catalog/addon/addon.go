// Package addon holds what is known of each add-on before any option is read. Each descriptor is written
// beside its construct, and `make snapshots` copies them into catalog.json for those who must not import constructs.
package addon

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"

	"github.com/drydock/drydock/fault"
)

// Descriptor is an add-on at its defaults. Fields that end in Key are dotted paths in its values.
type Descriptor struct {
	// Path is its section of drydock.yaml.
	Path fault.Path
	// ID is its construct's id, which decides addresses. One that has none is a plain EksAddon, at eks/<EksName>.
	ID string `json:",omitzero"`

	// EksName is set if EKS installs it, and Chart if Helm does.
	EksName string `json:",omitzero"`
	Chart   Chart  `json:",omitzero"`
	// AlsoInEks says that it may be written under addons.eks too, as a plain add-on at the same address.
	AlsoInEks bool `json:",omitzero"`
	// Bundled says that EKS puts it in every cluster, so that an adopted one has it already.
	Bundled bool `json:",omitzero"`

	Namespace      string         `json:",omitzero"`
	ServiceAccount ServiceAccount `json:",omitzero"`
	Pods           Pods           `json:",omitzero"`
	// WebhookPort is where the control plane calls its pods.
	WebhookPort int `json:",omitzero"`
	// TolerationsKey holds the tolerations of its controller.
	TolerationsKey string `json:",omitzero"`
	// MetadataKeys tell it where it runs, which it would otherwise ask the instance metadata.
	MetadataKeys []string `json:",omitzero"`

	// Groups are the API groups that it defines, or their common ending.
	Groups []string `json:",omitzero"`
	// Needs are the EKS add-ons, or the charts of the same names, that must be running first.
	Needs []string `json:",omitzero"`

	Tier      Tier       `json:",omitzero"`
	Conflicts []Conflict `json:",omitzero"`
	// Endpoints are the VPC endpoints that it needs if nodes have no way out.
	Endpoints []string `json:",omitzero"`
}

// Chart is a chart that Drydock pins.
type Chart struct {
	Repository, Name, Version string
	Release                   string
	// Images lists the main image first.
	Images []Image
}

// Image is an image that a mirror can replace.
type Image struct {
	Key, Repository string
	// OtherKeys can set it too.
	OtherKeys []string `json:",omitzero"`
}

// ServiceAccount is that of the pods which call AWS.
type ServiceAccount struct {
	Name string
	// Key holds a chart's create, name and annotations for it.
	Key string `json:",omitzero"`
	// Siblings are accounts in the same namespace that IRSA gives the same role.
	Siblings []string `json:",omitzero"`
	// Policies are AWS's own. They are left out where they are wider than most users want.
	Policies []string `json:",omitzero"`
	// NeedsRole says that the add-on is of no use without one, whoever installs it.
	NeedsRole bool `json:",omitzero"`
}

// Pods counts an add-on's pods.
type Pods struct {
	// Replicas are those of its Deployments, which need a node without taints.
	Replicas int `json:",omitzero"`
	// PerNode are those of its DaemonSets.
	PerNode int `json:",omitzero"`
}

// Conflict is another add-on that cannot be installed beside this one. The fault is reported at that other.
type Conflict struct {
	With            fault.Path
	Problem, Remedy string
}

// Tier says what an add-on follows: all of those in earlier tiers. A destroy runs
// them backwards, so volumes and load balancers go while their controllers live.
type Tier int

// The tiers, in order. The zero value is Ordinary.
const (
	// WithCluster precedes every node, in the cluster stack.
	WithCluster Tier = iota - 8
	DNS
	// Provisioners launch nodes for all that follows, and so in a destroy find them nearly empty.
	Provisioners
	// APIs are resource types that controllers look for once, when they start.
	APIs
	// ServiceWebhooks reject every new Service while they are starting.
	ServiceWebhooks
	// LoadBalancerWait holds a destroy until the load balancers of later tiers are gone.
	LoadBalancerWait
	// Definitions bring resource types that other add-ons look for.
	Definitions
	// Queues have a webhook for every workload, which must answer before another is made.
	Queues
	Ordinary
	Mesh
	// Delivery deploys the user's applications, which may need any other.
	Delivery
	// WithVolumes follows a file system, in the volumes stack.
	WithVolumes
)

//go:embed catalog.json
var catalog []byte

// All returns every descriptor, sorted by Path.
var All = sync.OnceValue(func() (all []Descriptor) {
	if err := json.Unmarshal(catalog, &all); err != nil {
		panic("catalog.json: " + err.Error())
	}
	return all
})

// ByEksName returns the EKS add-on of that name.
func ByEksName(name string) (Descriptor, bool) {
	return find(func(d Descriptor) bool { return name != "" && d.EksName == name })
}

// ByChart returns the add-on that is installed from the chart of that name.
func ByChart(name string) (Descriptor, bool) {
	return find(func(d Descriptor) bool { return name != "" && d.Chart.Name == name })
}

func find(matches func(Descriptor) bool) (Descriptor, bool) {
	if i := slices.IndexFunc(All(), matches); i >= 0 {
		return All()[i], true
	}
	return Descriptor{}, false
}

// Name is the last key of Path, by which a chart's `after` knows the add-on.
func (d Descriptor) Name() string { return d.Path[len(d.Path)-1] }
