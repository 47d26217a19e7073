package constructs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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
	// Windows is for managed groups, in a cluster that has EksClusterProps.Windows.
	Windows OS = "windows"
)

// NodeGroupOptions are an entry of `nodeGroups` in drydock.yaml.
type NodeGroupOptions struct {
	// GroupName is the exact name of the node group, or of a self-managed one's Auto Scaling group. An edit that
	// replaces the group must then change it too. Default: a name with a suffix that Terraform adds.
	GroupName string `yaml:"groupName"`
	// GroupTags are AWS tags for the group, its instances, disks and interfaces. The tag `Name` names the instances.
	GroupTags map[string]string `yaml:"tags"`

	// InstanceTypes lists up to 20 types that share an architecture and a kind
	// of accelerator, most preferred first. No tokens. Required.
	InstanceTypes []string `yaml:"instanceTypes"`
	// InstanceFacts are descriptions of instance types that Drydock does not know, each under its name.
	InstanceFacts map[string]InstanceFacts `yaml:"instanceFacts"`
	// Spot uses Spot Instances. Default: false.
	Spot bool `yaml:"spot"`
	// OnDemandBase is how many of a self-managed Spot group's first nodes are on-demand. Default: 0.
	OnDemandBase int `yaml:"onDemandBase"`
	// OnDemandPercent is the percentage of on-demand nodes among those beyond OnDemandBase. Default: 0.
	OnDemandPercent int `yaml:"onDemandPercent"`
	// SpotAllocationStrategy is how a self-managed group chooses among Spot pools: price-capacity-optimized, capacity-optimized,
	// capacity-optimized-prioritized or lowest-price. Default: price-capacity-optimized.
	SpotAllocationStrategy string `yaml:"spotAllocationStrategy"`
	// SpotPools is how many of the cheapest pools lowest-price uses, up to 20. Default: 2.
	SpotPools int `yaml:"spotPools"`
	// SpotMaxPrice is the most that a self-managed group pays for a node, in US dollars an hour. Default: no limit.
	SpotMaxPrice string `yaml:"spotMaxPrice"`

	// Min is the fewest nodes. Default: 0.
	Min int `yaml:"min"`
	// Max is the most nodes, at least 1. Default: Min.
	Max int `yaml:"max"`
	// Desired is the number of nodes to run, from Min to Max. Default: Min.
	Desired *int `yaml:"desired"`
	// MaxUnavailable is how many nodes an update may take away at once. Default: 1.
	MaxUnavailable int `yaml:"maxUnavailable"`

	// Subnets is the kind of subnet that holds the nodes: private or public. Default: private.
	Subnets SubnetKind `yaml:"subnets"`
	// Zones are the zones that the nodes run in. Default: all of the network's.
	Zones []string `yaml:"zones"`
	// SubnetIDs are the subnets of an existing VPC that the nodes run in. They decide Subnets and Zones. Default: one in each zone.
	SubnetIDs []string `yaml:"subnetIds"`
	// SecurityGroupIDs are more security groups for the nodes, beside Drydock's own.
	SecurityGroupIDs []string `yaml:"securityGroupIds"`
	// AllowFrom opens ports on this group's nodes and their pods, by rules under names of your choice.
	// Adding or removing the whole key replaces the nodes, and editing its rules does not.
	AllowFrom map[string]IngressRule `yaml:"allowFrom"`
	// TargetGroupArns are target groups with which a self-managed group registers its instances.
	TargetGroupArns []string `yaml:"targetGroupArns"`

	// LaunchTemplate is a launch template of your own for a managed group. It replaces all that Drydock would put in one.
	LaunchTemplate *OwnLaunchTemplate `yaml:"launchTemplate"`

	// OS is the nodes' operating system: al2023, bottlerocket or windows. Default: al2023.
	OS OS `yaml:"os"`
	// WindowsRelease is the year of Windows Server: 2019, 2022 or 2025. Containers must be built for it. Default: 2022.
	WindowsRelease int `yaml:"windowsRelease"`
	// WindowsInstallation is the installation of Windows Server: core or full. The full one has a desktop. Default: core.
	WindowsInstallation string `yaml:"windowsInstallation"`
	// ImageID is the id of an AMI of your own, which must run the system that `os` names. Default: AWS's for the instance types.
	ImageID string `yaml:"imageId"`
	// ImageRevision is a marker of your choice, such as a date. Changing it moves the group to AWS's current image.
	ImageRevision string `yaml:"imageRevision"`
	// DiskGiB is the size of the encrypted disk. Default: 50, or 100 with accelerators.
	DiskGiB int `yaml:"diskGiB"`
	// DiskType is the disk's EBS volume type: gp3, gp2, io1 or io2. Default: gp3.
	DiskType string `yaml:"diskType"`
	// DiskIops are the I/O operations a second to provision for the disk. io1 and io2 need them. Default: 3000 for gp3.
	DiskIops int `yaml:"diskIops"`
	// DiskThroughputMiBps is the throughput to provision for a gp3 disk. Default: 125.
	DiskThroughputMiBps int `yaml:"diskThroughputMiBps"`
	// DiskKmsKeyArn is the KMS key that encrypts the disks. Its policy must admit the role of Auto Scaling. Default: the platform's key, or else
	// the account's default for EBS.
	DiskKmsKeyArn string `yaml:"diskKmsKeyArn"`
	// KeyName is an EC2 key pair. It opens no port: connect through SSM, or open port 22 in AllowFrom. Default: none.
	KeyName string `yaml:"keyName"`
	// PublicKey is an OpenSSH public key, of which Drydock makes the key pair. Default: none.
	PublicKey string `yaml:"publicKey"`
	// UserData is user data to add to Drydock's own: a script, cloud-config or NodeConfig for AL2023, TOML settings for Bottlerocket, and
	// PowerShell for Windows.
	UserData string `yaml:"userData"`
	// MaxPods overrides the image's limit of pods on a node.
	MaxPods int `yaml:"maxPods"`
	// PodsUseNodeRole lets pods reach instance metadata, and so the node's role. Default: false.
	PodsUseNodeRole bool `yaml:"podsUseNodeRole"`

	// NodeRepair has EKS replace or reboot a managed group's unhealthy nodes. Default: off, but a live group stays as it is.
	NodeRepair *bool `yaml:"nodeRepair"`
	// RepairMaxUnhealthy is the number or share of unhealthy nodes above which repairs stop, such as 3 or 20%. No tokens. Default: EKS's.
	RepairMaxUnhealthy string `yaml:"repairMaxUnhealthy"`
	// RepairMaxParallel is the number or share of unhealthy nodes that are repaired at once. No tokens. Default: EKS's.
	RepairMaxParallel string `yaml:"repairMaxParallel"`
	// RepairOverrides are changes to what EKS does about particular faults.
	RepairOverrides []RepairOverride `yaml:"repairOverrides"`

	// Labels are Kubernetes labels of the nodes.
	Labels map[string]string `yaml:"labels"`
	// Taints are Kubernetes taints of the nodes, each written key=value:Effect or key:Effect. The effect is NoSchedule, PreferNoSchedule or
	// NoExecute. No tokens. Default: none, but os=windows:NoSchedule for Windows.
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
	kind, zones := o.placeOfSubnets(vpc)
	o.Subnets = cmp.Or(o.Subnets, kind, PrivateSubnets)
	if len(zones) == 0 {
		zones = vpc.zonesWith(o.Subnets)
	}
	if len(o.Zones) == 0 {
		o.Zones = zones
	}
	o.OS = cmp.Or(o.OS, AL2023)
	if o.OS == Windows && o.Taints == nil {
		o.Taints = []string{windowsTaint}
	}
	if o.LaunchTemplate != nil {
		return o // which has the disks
	}
	o.DiskType = cmp.Or(o.DiskType, defaultDiskType)
	if o.DiskGiB == 0 {
		o.DiskGiB = 50
		if o.Hardware().Accelerator != "" {
			o.DiskGiB = 100 // images for accelerators run to tens of GiB
		}
	}
	return o
}

var (
	imageID        = check.ID("ami", "an image")
	reservationID  = check.ID("cr", "a capacity reservation")
	targetGroupArn = check.NewFormat(`arn:aws[a-z-]*:elasticloadbalancing:[a-z0-9-]+:\d{12}:targetgroup/[A-Za-z0-9-]{1,32}/[0-9a-f]+`,
		"the ARN of a target group", "copy it from `aws elbv2 describe-target-groups`")
)

// Validate reports what is wrong with the options for nodes in vpc.
func (o NodeGroupOptions) Validate(vpc Vpc) fault.List {
	o = o.WithDefaults(vpc)
	var faults fault.List
	o.checkInstanceTypes(&faults)
	o.checkSizes(&faults)
	check.NodeGroupName.Check(&faults, fault.At("groupName"), o.GroupName)
	o.checkTags(&faults)
	o.checkSpot(&faults)
	o.checkRepair(&faults)
	vpc.checkPlacement(&faults, o.Subnets, o.Zones)
	o.checkSubnetIDs(&faults, vpc)
	checkIDs(&faults, fault.At("securityGroupIds"), o.SecurityGroupIDs, securityGroupID)
	checkIngressRules(&faults, o.AllowFrom)
	checkIDs(&faults, fault.At("targetGroupArns"), o.TargetGroupArns, targetGroupArn)
	o.checkPublicKey(&faults)
	o.checkEfa(&faults)
	o.checkFamily(&faults, vpc)
	o.checkWindows(&faults, vpc)
	o.checkReservation(&faults)
	check.OneOf(&faults, fault.At("os"), string(o.OS), nodeos.Names()...)
	imageID.Check(&faults, fault.At("imageId"), o.ImageID)
	if o.LaunchTemplate != nil {
		o.checkOwnTemplate(&faults)
	} else {
		o.checkDisk(&faults)
	}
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

// givenKeys returns, in order, the keys that are marked as set.
func givenKeys(set map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(key string) bool { return !set[key] })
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
	return *cmp.Or(o.Desired, &o.Min) > 0 && o.OS != Windows && !repelsSystemPods(o.Taints)
}
