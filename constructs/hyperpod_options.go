package constructs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/rename"
)

// HyperPodClusterOptions are the `hyperpod` section of drydock.yaml.
type HyperPodClusterOptions struct {
	// Name is the HyperPod cluster's name, which cannot change later. Default: the EKS cluster's.
	Name string `yaml:"name"`
	// Zone is the zone that the nodes run in. It cannot change later. Default: the network's first.
	Zone string `yaml:"zone"`
	// InstanceGroups are groups of nodes, under names of your choice. Required.
	InstanceGroups map[string]InstanceGroupOptions `yaml:"instanceGroups"`
	// NodeRecovery has faulty nodes rebooted or replaced. Default: true.
	NodeRecovery *bool `yaml:"nodeRecovery"`
	// ContinuousProvisioning has SageMaker add nodes as it gets them, so the deploy does not wait for them. Default: true with a Spot group or a
	// `kmsKeyArn`, else false.
	ContinuousProvisioning *bool `yaml:"continuousProvisioning"`
	// OnCreate is the path of a script that each new node runs in place of Drydock's, or of a folder that has it as on_create.sh beside the files that it uses.
	OnCreate string `yaml:"onCreate" read:"path"`
	// Policies are more IAM policies for the nodes' role: ARNs, or names of AWS's own. No tokens.
	Policies []string `yaml:"policies"`
	// Chart tunes the chart of HyperPod's dependencies.
	Chart HyperPodChartOptions `yaml:"chart"`

	HyperPodAddonOptions `yaml:",inline"`
}

// HyperPodAddonOptions are the keys of the `hyperpod` section for what runs on the nodes. Each has a constructor of its own.
type HyperPodAddonOptions struct {
	// TrainingOperator runs HyperPodPyTorchJobs, and brings cert-manager. Default: none.
	TrainingOperator *HyperPodTrainingOperatorOptions `yaml:"trainingOperator"`
	// Observability sends metrics to managed Prometheus. Default: none.
	Observability        *HyperPodObservabilityOptions `yaml:"observability"`
	HyperPodTeamsOptions `yaml:",inline"`
	// Sample runs a short training job on the GPUs and EFA of up to two nodes, which writes to Lustre's first claim. Default: false.
	Sample bool `yaml:"sample"`
}

// InstanceGroupOptions are an entry of `hyperpod.instanceGroups` in
// drydock.yaml. To change a group's type, zone or threads, add a group under a new name.
type InstanceGroupOptions struct {
	// InstanceType is SageMaker's instance type, such as ml.g5.8xlarge. No tokens. Required.
	InstanceType string `yaml:"instanceType"`
	// Count is the number of nodes. Default: 1.
	Count *int `yaml:"count"`
	// DiskGiB is the size of the disk for images and pods' data. Default: 500.
	DiskGiB int `yaml:"diskGiB"`
	// Zone is the zone that the group runs in. Default: the cluster's.
	Zone string `yaml:"zone"`
	// ThreadsPerCore is 2 for simultaneous multithreading, or 1 to turn that off. Default: the type's own.
	ThreadsPerCore int `yaml:"threadsPerCore"`
	// Labels are Kubernetes labels of the nodes.
	Labels map[string]string `yaml:"labels"`
	// Taints are Kubernetes taints of the nodes, each written key=value:Effect or key:Effect. The effect is NoSchedule, PreferNoSchedule or
	// NoExecute.
	Taints []string `yaml:"taints"`
	// DeepHealthChecks lists the tests that a new node must pass: InstanceStress or InstanceConnectivity. They keep it out of use for hours.
	DeepHealthChecks []string `yaml:"deepHealthChecks"`
	// Spot takes Spot capacity, and cannot change later. Default: false.
	Spot bool `yaml:"spot"`
	// TrainingPlanArn takes the nodes from a training plan.
	TrainingPlanArn string `yaml:"trainingPlanArn"`
	// RenamedFrom is the key that the entry had when it was deployed. The group keeps that name, and its nodes, for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

// WithDefaults returns the options with every default filled in for the named EKS cluster in vpc.
func (o HyperPodClusterOptions) WithDefaults(clusterName string, vpc Vpc) HyperPodClusterOptions {
	o.Name = cmp.Or(o.Name, clusterName)
	o.Zone = vpc.zoneOrFirst(o.Zone)
	o.NodeRecovery = cmp.Or(o.NodeRecovery, new(true))
	o.Chart = o.Chart.WithDefaults()
	groups := map[string]InstanceGroupOptions{}
	for name, group := range rename.Entries(o.InstanceGroups, (*InstanceGroupOptions).oldKey) {
		group.Count = cmp.Or(group.Count, new(1))
		group.DiskGiB = cmp.Or(group.DiskGiB, 500)
		group.Zone = cmp.Or(group.Zone, o.Zone)
		groups[name] = group
	}
	o.InstanceGroups = groups
	return o
}

func (o HyperPodClusterOptions) hasSpot() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(o.InstanceGroups)), func(g InstanceGroupOptions) bool { return g.Spot })
}

// RunsSystemPods reports whether the group has a node that the add-ons' controllers can be scheduled on.
func (o InstanceGroupOptions) RunsSystemPods() bool {
	return *cmp.Or(o.Count, new(1)) > 0 && !repelsSystemPods(o.Taints)
}

// hardware returns the facts of the EC2 type behind the group's.
func (o InstanceGroupOptions) hardware() InstanceFacts {
	return NodeGroupOptions{InstanceTypes: []string{strings.TrimPrefix(o.InstanceType, "ml.")}}.Hardware()
}

var (
	hyperPodName    = check.NewFormat(`[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`, "a name that SageMaker accepts", "give one of up to 63 letters, digits and -")
	trainingPlanArn = check.NewFormat(`arn:aws[a-z-]*:sagemaker:[a-z0-9-]+:\d{12}:training-plan/.+`, "the ARN of a training plan", "give the ARN that `aws sagemaker list-training-plans` shows")
)

// Validate reports what is wrong with the options for the EKS cluster in vpc.
// It reads OnCreate and a local chart, relative to the working directory.
func (o HyperPodClusterOptions) Validate(cluster Cluster, vpc Vpc) fault.List {
	var faults fault.List
	o.InstanceGroups = rename.Checked(&faults, fault.At("instanceGroups"), o.InstanceGroups, (*InstanceGroupOptions).oldKey)
	for _, name := range slices.Sorted(maps.Keys(o.InstanceGroups)) {
		if zone := o.InstanceGroups[name].Zone; zone != "" {
			vpc.checkZone(&faults, fault.At("instanceGroups", name, "zone"), zone)
		}
	}
	o = o.WithDefaults(cluster.Name, vpc)
	if o.Name != cluster.Name || check.Name.Matches(cluster.Name) { // or the fault is the cluster's
		hyperPodName.Check(&faults, fault.At("name"), o.Name)
	}
	vpc.checkZone(&faults, fault.At("zone"), o.Zone)
	if count := len(o.InstanceGroups); count == 0 || count > 100 {
		faults.Add(fault.At("instanceGroups"), "", fmt.Sprintf("has %d groups", count), "give 1 to 100")
	}
	for _, name := range slices.Sorted(maps.Keys(o.InstanceGroups)) {
		hyperPodName.Require(&faults, fault.At("instanceGroups", name), name)
		faults.Nest(fault.At("instanceGroups", name), o.InstanceGroups[name].validate())
	}
	if o.hasSpot() && !*cmp.Or(o.ContinuousProvisioning, new(true)) {
		faults.Add(fault.At("continuousProvisioning"), "false", "leaves no way to get Spot capacity", "remove it, or `spot` from the groups")
	}
	o.checkLifecycleScripts(&faults)
	faults.Nest(nil, o.validateTeams(cluster.Region, o.InstanceGroups))
	if o.Sample && o.SampleGroup() == "" {
		faults.Add(fault.At("sample"), "true", "needs a group with a node that has NVIDIA GPUs and EFA", "use a type such as ml.g5.8xlarge, or remove it")
	}
	checkPolicies(&faults, fault.At("policies"), o.Policies)
	faults.Nest(fault.At("chart"), o.Chart.validate(cluster.Region))
	return faults
}

func (o InstanceGroupOptions) validate() fault.List {
	var faults fault.List
	path := fault.At("instanceType")
	ec2Type, hasPrefix := strings.CutPrefix(o.InstanceType, "ml.")
	switch _, known := hyperpod.Facts(o.InstanceType); {
	case !instanceType.Matches(ec2Type):
		faults.Add(path, o.InstanceType, "is missing or malformed", "write it like ml.g5.8xlarge")
	case !hasPrefix:
		faults.Add(path, o.InstanceType, "is an EC2 type, and SageMaker's start with ml.", "write ml."+ec2Type)
	case !known:
		faults.Warn(path, o.InstanceType, "is not in Drydock's table, so its addresses and pods are not counted", "check its name")
	case !hyperpod.Offers(o.InstanceType):
		faults.Warn(path, o.InstanceType, "is not among the types that HyperPod is known to take", "choose one from HyperPod's price list, unless this one is there by now")
	}
	check.Between(&faults, fault.At("count"), *o.Count, 0, 6758)
	check.Between(&faults, fault.At("diskGiB"), o.DiskGiB, 1, 16384)
	if o.ThreadsPerCore != 0 {
		check.Between(&faults, fault.At("threadsPerCore"), o.ThreadsPerCore, 1, 2)
	}
	checkNodeLabels(&faults, o.Labels)
	if len(o.Labels) > 50 {
		faults.Add(fault.At("labels"), "", "has more than the 50 labels that SageMaker allows", "remove some")
	}
	checkTaints(&faults, o.Taints)
	trainingPlanArn.Check(&faults, fault.At("trainingPlanArn"), o.TrainingPlanArn)
	if o.Spot && o.TrainingPlanArn != "" {
		faults.Add(fault.At("spot"), "true", "cannot go with a training plan, whose capacity is reserved", "remove one of the two")
	}
	path = fault.At("deepHealthChecks")
	check.Each(&faults, path, o.DeepHealthChecks, func(path fault.Path, name string) {
		check.OneOf(&faults, path, name, "InstanceStress", "InstanceConnectivity")
	})
	switch {
	case len(o.DeepHealthChecks) == 0:
	case o.hardware().Accelerator == "" || strings.HasPrefix(ec2Type, "inf"):
		faults.Add(path, "", "are offered only on GPU and Trainium types", "remove them")
	case len(o.Taints) > 0:
		faults.Add(path, "", "cannot run on a group with taints of its own", "remove one of the two")
	}
	return faults
}
