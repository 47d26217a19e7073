package constructs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// Provisioner is what launches the nodes of a pool.
type Provisioner string

// The provisioners.
const (
	ByKarpenter Provisioner = "karpenter"
	ByAutoMode  Provisioner = "autoMode"
)

// NodePoolOptions are an entry of `nodePools` in drydock.yaml.
type NodePoolOptions struct {
	// Provisioner is what launches the pool's nodes: karpenter or autoMode. It cannot change later. Required if the cluster has both. Default: the
	// one that the cluster has.
	Provisioner Provisioner `yaml:"provisioner"`

	// CapacityTypes lists the ways in which nodes may be bought: spot or onDemand. With both, Spot is tried first. Default: onDemand.
	CapacityTypes []string `yaml:"capacityTypes"`
	// InstanceTypes lists the types to choose from, which share a kind of accelerator. No tokens. Default: those of InstanceCategories.
	InstanceTypes []string `yaml:"instanceTypes"`
	// InstanceCategories are the letters that begin the names of Nitro types, such as c, g or inf. No tokens. Default: c, m and r.
	InstanceCategories []string `yaml:"instanceCategories"`
	// Architectures lists the processors that nodes may have: x86_64 or arm64. Default: those of InstanceTypes, or else x86_64.
	Architectures []Architecture `yaml:"architectures"`
	// Limits are the most that the pool's nodes may have together.
	Limits NodePoolLimits `yaml:"limits"`
	// Weight is the pool's priority, from 1 to 100. A pool with a higher one is tried first. Default: 0.
	Weight int `yaml:"weight"`

	// Subnets is the kind of subnet that holds the nodes: private or public. Default: private.
	Subnets SubnetKind `yaml:"subnets"`
	// Zones are the zones that the nodes run in. Default: all of the network's.
	Zones []string `yaml:"zones"`

	// OS is the nodes' operating system: al2023 or bottlerocket. Auto Mode has its own. Default: al2023.
	OS OS `yaml:"os"`
	// ImageRevision is a marker of your choice, such as a date. Changing it moves one of Karpenter's pools to AWS's current image.
	ImageRevision string `yaml:"imageRevision"`
	// DiskGiB is the size of the encrypted disk. Default: 50, or 100 with accelerators.
	DiskGiB int `yaml:"diskGiB"`
	// UserData is user data to add to Karpenter's own, as for a node group. Auto Mode takes none.
	UserData string `yaml:"userData"`
	// MaxPods overrides Karpenter's limit of pods on a node. Auto Mode sets its own.
	MaxPods int `yaml:"maxPods"`

	// Labels are Kubernetes labels of the nodes.
	Labels map[string]string `yaml:"labels"`
	// Taints are Kubernetes taints of the nodes, each written key=value:Effect or key:Effect. The effect is NoSchedule, PreferNoSchedule or
	// NoExecute. No tokens.
	Taints []string `yaml:"taints"`
	// PoolTags are AWS tags for instances, disks and interfaces.
	PoolTags map[string]string `yaml:"tags"`

	// Consolidate says which nodes are removed to save money: underused, empty or never. With underused, pods are moved onto fewer or cheaper
	// nodes. Default: underused.
	Consolidate string `yaml:"consolidate"`
	// ConsolidateAfter is how long a node's pods must have stayed the same before it is consolidated, such as 30s or 1h. No tokens. Default: 5m.
	ConsolidateAfter string `yaml:"consolidateAfter"`
	// ExpireAfter is the age at which a node is replaced, such as 168h, or Never. No tokens. Default: 720h, or 336h in Auto Mode.
	ExpireAfter string `yaml:"expireAfter"`
	// MaxUnavailable is the number or share of nodes that may be replaced or consolidated at once, such as 2 or 20%. Default: 10%.
	MaxUnavailable string `yaml:"maxUnavailable"`
}

// NodePoolLimits bound a pool, and so its bill.
type NodePoolLimits struct {
	// CPU is the most vCPUs. Default: 1000.
	CPU int `yaml:"cpu"`
	// MemoryGiB is the most memory. Default: no limit.
	MemoryGiB int `yaml:"memoryGiB"`
}

// WithDefaults returns the options with every default filled in for nodes in vpc.
func (o NodePoolOptions) WithDefaults(vpc Vpc) NodePoolOptions {
	if len(o.CapacityTypes) == 0 {
		o.CapacityTypes = []string{"onDemand"}
	}
	if len(o.InstanceTypes)+len(o.InstanceCategories) == 0 {
		o.InstanceCategories = []string{"c", "m", "r"}
	}
	if len(o.Architectures) == 0 {
		o.Architectures = o.ownArchitectures()
	}
	o.Limits.CPU = cmp.Or(o.Limits.CPU, 1000)
	o.Subnets = cmp.Or(o.Subnets, PrivateSubnets)
	if len(o.Zones) == 0 {
		o.Zones = vpc.zonesWith(o.Subnets)
	}
	if o.Provisioner == ByAutoMode {
		o.ExpireAfter = cmp.Or(o.ExpireAfter, "336h")
	} else {
		o.OS, o.ExpireAfter = cmp.Or(o.OS, AL2023), cmp.Or(o.ExpireAfter, "720h")
	}
	if o.Accelerator() != "" {
		o.DiskGiB = cmp.Or(o.DiskGiB, 100)
	}
	o.DiskGiB = cmp.Or(o.DiskGiB, 50)
	o.Consolidate, o.ConsolidateAfter = cmp.Or(o.Consolidate, "underused"), cmp.Or(o.ConsolidateAfter, "5m")
	o.MaxUnavailable = cmp.Or(o.MaxUnavailable, "10%")
	return o
}

var (
	// A pool's release is node-pool-<name>, and Helm allows 53 characters.
	nodePoolName = check.NewFormat(`[a-z0-9]([a-z0-9-]{0,41}[a-z0-9])?`, "a valid name for a node pool",
		"use up to 43 lower-case letters, digits and -")
	poolDuration = check.NewFormat(`(\d{1,5}[smh])+`, "a duration", "write it like 30s, 5m or 168h")
	poolBudget   = check.NewFormat(`(100|\d{1,2})%|\d+`, "a number or a share of nodes", "write it like 2 or 20%")
)

// Validate reports what is wrong with the options for the named pool in vpc.
func (o NodePoolOptions) Validate(name string, vpc Vpc) fault.List {
	var faults fault.List
	nodePoolName.Require(&faults, nil, name)
	check.OneOf(&faults, fault.At("provisioner"), o.Provisioner, ByKarpenter, ByAutoMode)
	o = o.WithDefaults(vpc)
	check.Each(&faults, fault.At("capacityTypes"), o.CapacityTypes, func(path fault.Path, kind string) {
		check.OneOf(&faults, path, kind, "spot", "onDemand")
	})
	o.checkHardware(&faults)
	NodeGroupOptions{InstanceTypes: o.InstanceTypes}.checkFamily(&faults, vpc)
	check.Between(&faults, fault.At("limits", "cpu"), o.Limits.CPU, 1, 1_000_000)
	check.Between(&faults, fault.At("limits", "memoryGiB"), o.Limits.MemoryGiB, 0, 100_000_000)
	check.Between(&faults, fault.At("weight"), o.Weight, 0, 100)
	vpc.checkPlacement(&faults, o.Subnets, o.Zones)
	check.Between(&faults, fault.At("diskGiB"), o.DiskGiB, 20, 16384)
	checkNodeLabels(&faults, o.Labels)
	checkTaints(&faults, o.Taints)
	check.Tags(&faults, fault.At("tags"), o.PoolTags)
	checkNotProvisioners(&faults, fault.At("labels"), o.Labels)
	checkNotProvisioners(&faults, fault.At("tags"), o.PoolTags, discoveryTag)
	check.OneOf(&faults, fault.At("consolidate"), o.Consolidate, "underused", "empty", "never")
	poolDuration.Check(&faults, fault.At("consolidateAfter"), o.ConsolidateAfter)
	if o.ExpireAfter != "Never" {
		poolDuration.Check(&faults, fault.At("expireAfter"), o.ExpireAfter)
	}
	poolBudget.Check(&faults, fault.At("maxUnavailable"), o.MaxUnavailable)
	if o.Provisioner == ByAutoMode {
		o.checkForAutoMode(&faults, name)
		return faults
	}
	check.OneOf(&faults, fault.At("os"), o.OS, AL2023, Bottlerocket)
	if o.MaxPods != 0 {
		check.Between(&faults, fault.At("maxPods"), o.MaxPods, 4, 1000)
	}
	o.asGroup().checkUserData(&faults)
	return faults
}

// ValidateTags reports those of the tags that everything has which a node class cannot hold.
func (NodePoolOptions) ValidateTags(shared map[string]string) (faults fault.List) {
	checkNotProvisioners(&faults, nil, shared, discoveryTag)
	return faults
}

// discoveryTag is only a convention among Karpenter's users.
const discoveryTag = "karpenter.sh/discovery"

func checkNotProvisioners(faults *fault.List, path fault.Path, entries map[string]string, except ...string) {
	for _, key := range sortedKeys(entries) {
		domain, _, _ := strings.Cut(key, "/")
		ofKarpenter := strings.HasSuffix(domain, "karpenter.sh") || strings.HasSuffix(domain, "karpenter.k8s.aws")
		if (ofKarpenter || strings.HasPrefix(key, "eks:")) && !slices.Contains(except, key) {
			faults.Add(append(slices.Clip(path), key), key, "is a key that Karpenter and Auto Mode keep for themselves", "choose another")
		}
	}
}

func (o NodePoolOptions) checkForAutoMode(faults *fault.List, name string) {
	if name == "default" || slices.Contains(builtInPools, name) {
		faults.Add(nil, name, "is the name of one of Auto Mode's own pools or classes", "choose another")
	}
	given := map[string]bool{"os": o.OS != "", "imageRevision": o.ImageRevision != "", "userData": o.UserData != "", "maxPods": o.MaxPods != 0}
	for _, key := range givenKeys(given) {
		faults.Add(fault.At(key), "", "cannot be set in Auto Mode, where AWS chooses and configures the image",
			"remove it, or use Karpenter or a node group")
	}
	const mostHours = 20 * 24 // of 21 days, the last is for the drain
	if age, _ := time.ParseDuration(o.ExpireAfter); age > mostHours*time.Hour || o.ExpireAfter == "Never" {
		faults.Add(fault.At("expireAfter"), o.ExpireAfter, "leaves no day to drain a node before Auto Mode ends it, at 21 days",
			"use at most "+strconv.Itoa(mostHours)+"h")
	}
}

// asGroup returns what decides the user data.
func (o NodePoolOptions) asGroup() NodeGroupOptions {
	return NodeGroupOptions{OS: o.OS, UserData: o.UserData, Labels: o.Labels, Taints: o.Taints}
}

// ValidatePool reports user data of one of Karpenter's pools that clashes with the proxy and the certificates, or leaves them no room.
func (o LandingZoneOptions) ValidatePool(pool NodePoolOptions) fault.List {
	return o.ValidateNodes(pool.asGroup())
}

// RunsSystemPods reports whether add-ons' controllers can be scheduled on the pool's nodes.
func (o NodePoolOptions) RunsSystemPods() bool { return !repelsSystemPods(o.Taints) }
