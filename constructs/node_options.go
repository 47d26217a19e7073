package constructs

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/nodeos"
	"github.com/drydock/drydock/internal/input/check"
)

// OS is a node's operating system.
type OS string

// The operating systems.
const (
	AL2023       OS = "al2023"
	Bottlerocket OS = "bottlerocket"
)

// NodeGroupOptions are an entry of `nodeGroups` in drydock.yaml.
type NodeGroupOptions struct {
	// InstanceTypes lists up to 20 types that share an architecture and a kind
	// of accelerator, most preferred first. No tokens. Required.
	InstanceTypes []string `yaml:"instanceTypes"`
	// InstanceFacts describe types that Drydock's table lacks.
	InstanceFacts map[string]InstanceFacts `yaml:"instanceFacts"`
	// Spot uses Spot Instances. Default: false.
	Spot bool `yaml:"spot"`

	// Min is the fewest nodes. Default: 0.
	Min int `yaml:"min"`
	// Max is the most nodes, at least 1. Default: Min.
	Max int `yaml:"max"`
	// Desired is the number of nodes. Default: Min.
	Desired *int `yaml:"desired"`
	// MaxUnavailable is how many nodes an update may take away at once. Default: 1.
	MaxUnavailable int `yaml:"maxUnavailable"`

	// Subnets is private or public. Default: private.
	Subnets SubnetKind `yaml:"subnets"`
	// Zones hold the nodes. Default: all of the network's.
	Zones []string `yaml:"zones"`

	// OS is al2023 or bottlerocket. Default: al2023.
	OS OS `yaml:"os"`
	// ImageID is your own image of that OS. Default: AWS's for the instance types.
	ImageID string `yaml:"imageId"`
	// ImageRevision is any text. Changing it moves the group to AWS's current image.
	ImageRevision string `yaml:"imageRevision"`
	// DiskGiB is the size of the encrypted disk. Default: 50, or 100 with accelerators.
	DiskGiB int `yaml:"diskGiB"`
	// KeyName is an EC2 key pair. No port is opened; connect through SSM. Default: none.
	KeyName string `yaml:"keyName"`
	// UserData is added to Drydock's own: a script, cloud-config or NodeConfig
	// for AL2023, and TOML settings for Bottlerocket.
	UserData string `yaml:"userData"`
	// MaxPods overrides the image's limit of pods on a node.
	MaxPods int `yaml:"maxPods"`
	// PodsUseNodeRole lets pods reach instance metadata, and so the node's role. Default: false.
	PodsUseNodeRole bool `yaml:"podsUseNodeRole"`

	// Labels are Kubernetes labels of the nodes.
	Labels map[string]string `yaml:"labels"`
	// Taints are written key=value:Effect or key:Effect. No tokens.
	Taints []string `yaml:"taints"`

	// Efa attaches every Elastic Fabric Adapter that the type has. It needs one private zone.
	Efa bool `yaml:"efa"`
	// CapacityReservationID launches the nodes into a reservation. It needs one type and one zone.
	CapacityReservationID string `yaml:"capacityReservationId"`
	// CapacityBlock says that the reservation is a Capacity Block for ML.
	CapacityBlock bool `yaml:"capacityBlock"`

	// Policies are more IAM policies for the nodes' role: ARNs, or names of AWS's own. No tokens.
	Policies []string `yaml:"policies"`
	// RoleArn is the nodes' role, used as it is. Default: a new role.
	RoleArn         string `yaml:"roleArn"`
	NodeRoleOptions `yaml:",inline"`
}

// WithDefaults returns the options with every default filled in for nodes in vpc.
func (o NodeGroupOptions) WithDefaults(vpc Vpc) NodeGroupOptions {
	o.Max = cmp.Or(o.Max, o.Min)
	o.Desired = cmp.Or(o.Desired, new(o.Min))
	o.MaxUnavailable = cmp.Or(o.MaxUnavailable, 1)
	o.Subnets = cmp.Or(o.Subnets, PrivateSubnets)
	if len(o.Zones) == 0 {
		o.Zones = vpc.zonesWith(o.Subnets)
	}
	o.OS = cmp.Or(o.OS, AL2023)
	if o.DiskGiB == 0 {
		o.DiskGiB = 50
		if o.Hardware().Accelerator != "" {
			o.DiskGiB = 100 // images for accelerators run to tens of GiB
		}
	}
	return o
}

var (
	imageID       = check.ID("ami", "an image")
	reservationID = check.ID("cr", "a capacity reservation")
)

// Validate reports what is wrong with the options for nodes in vpc.
func (o NodeGroupOptions) Validate(vpc Vpc) fault.List {
	o = o.WithDefaults(vpc)
	var faults fault.List
	o.checkInstanceTypes(&faults)
	o.checkSizes(&faults)
	vpc.checkPlacement(&faults, o.Subnets, o.Zones)
	o.checkEfa(&faults)
	o.checkReservation(&faults)
	check.OneOf(&faults, fault.At("os"), string(o.OS), nodeos.Names()...)
	imageID.Check(&faults, fault.At("imageId"), o.ImageID)
	check.Between(&faults, fault.At("diskGiB"), o.DiskGiB, 20, 16384)
	if o.MaxPods != 0 {
		check.Between(&faults, fault.At("maxPods"), o.MaxPods, 4, 1000)
	}
	o.checkUserData(&faults)
	checkNodeLabels(&faults, o.Labels)
	checkTaints(&faults, o.Taints)
	checkPolicies(&faults, fault.At("policies"), o.Policies)
	o.checkRole(&faults, o.RoleArn)
	check.RoleArn.Check(&faults, fault.At("roleArn"), o.RoleArn)
	if o.RoleArn != "" && len(o.Policies) > 0 {
		faults.Add(fault.At("policies"), "", "cannot be attached to the role in roleArn, which is used as it is", "attach them where that role is managed")
	}
	return faults
}

func (o NodeGroupOptions) checkSizes(faults *fault.List) {
	switch {
	case o.Min < 0:
		faults.Add(fault.At("min"), strconv.Itoa(o.Min), "is negative", "use 0 or more")
	case o.Max < 1:
		faults.Add(fault.At("max"), "", "leaves no room for a node", "set min or max to 1 or more")
	case o.Min > o.Max:
		faults.Add(fault.At("min"), strconv.Itoa(o.Min), fmt.Sprintf("exceeds max %d", o.Max), "raise max or lower min")
	default:
		check.Between(faults, fault.At("desired"), *o.Desired, o.Min, o.Max)
	}
	check.Between(faults, fault.At("maxUnavailable"), o.MaxUnavailable, 1, 100)
}

func (o NodeGroupOptions) checkReservation(faults *fault.List) {
	path := fault.At("capacityReservationId")
	reservationID.Check(faults, path, o.CapacityReservationID)
	switch {
	case o.CapacityReservationID == "":
		if o.CapacityBlock {
			faults.Add(path, "", "is missing", "give the Capacity Block's id")
		}
	case o.Spot:
		faults.Add(fault.At("spot"), "true", "cannot use a capacity reservation", "remove one of the two")
	case len(o.InstanceTypes) > 1 || len(o.Zones) > 1:
		faults.Add(path, o.CapacityReservationID, "is for one instance type in one zone", "list only those in instanceTypes and zones")
	}
}

// RunsSystemPods reports whether the group starts with a node that coredns and
// the other add-ons' controllers can be scheduled on.
func (o NodeGroupOptions) RunsSystemPods() bool {
	return *cmp.Or(o.Desired, &o.Min) > 0 && !repelsSystemPods(o.Taints)
}
