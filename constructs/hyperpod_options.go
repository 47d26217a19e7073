package constructs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/rename"
	"github.com/drydock/drydock/internal/input/shellscript"
	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// HyperPodClusterOptions are the `hyperpod` section of drydock.yaml.
type HyperPodClusterOptions struct {
	// Name is the HyperPod cluster's name, and cannot change later. Default: the EKS cluster's.
	Name string `yaml:"name"`
	// Zone holds the nodes, and cannot change later. Default: the network's first.
	Zone string `yaml:"zone"`
	// InstanceGroups are groups of nodes, under names of your choice. Required.
	InstanceGroups map[string]InstanceGroupOptions `yaml:"instanceGroups"`
	// NodeRecovery has faulty nodes rebooted or replaced. Default: true.
	NodeRecovery *bool `yaml:"nodeRecovery"`
	// OnCreate is the path of a script that each new node runs in place of Drydock's.
	OnCreate string `yaml:"onCreate" read:"path"`
	// Policies are more IAM policies for the nodes' role: ARNs, or names of AWS's own. No tokens.
	Policies []string `yaml:"policies"`
	// Chart tunes the chart of HyperPod's dependencies.
	Chart HyperPodChartOptions `yaml:"chart"`
}

// InstanceGroupOptions are an entry of `hyperpod.instanceGroups` in
// drydock.yaml. To change a group's type, zone or threads, add a group under a new name.
type InstanceGroupOptions struct {
	// InstanceType is like ml.g5.8xlarge. No tokens. Required.
	InstanceType string `yaml:"instanceType"`
	// Count is the number of nodes. Default: 1.
	Count *int `yaml:"count"`
	// DiskGiB is the size of the disk for images and pods' data. Default: 500.
	DiskGiB int `yaml:"diskGiB"`
	// Zone holds the group. Default: the cluster's.
	Zone string `yaml:"zone"`
	// ThreadsPerCore is 1 or 2. Default: the type's own.
	ThreadsPerCore int `yaml:"threadsPerCore"`
	// Labels are Kubernetes labels of the nodes.
	Labels map[string]string `yaml:"labels"`
	// Taints are written key=value:Effect or key:Effect.
	Taints []string `yaml:"taints"`
	// DeepHealthChecks lists InstanceStress, InstanceConnectivity or both. They hold a new node for hours.
	DeepHealthChecks []string `yaml:"deepHealthChecks"`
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
	if script, err := o.onCreateScript(); err != nil {
		faults.Add(fault.At("onCreate"), o.OnCreate, err.Error(), "give the path of a script in UTF-8 that starts with a line such as #!/bin/bash")
	} else if o.OnCreate != "" {
		shellscript.Script{Text: script, Name: onCreateKey, Dir: filepath.Dir(o.OnCreate)}.Check(&faults, fault.At("onCreate"), o.OnCreate)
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

// onCreateScript returns the script with Unix line ends, since CRLF fails the node.
func (o HyperPodClusterOptions) onCreateScript() (string, error) {
	if o.OnCreate == "" {
		return hyperpod.OnCreate, nil
	}
	if info, err := os.Stat(o.OnCreate); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return "", errors.New("is not a file of up to 1 MiB")
	}
	content, err := os.ReadFile(o.OnCreate)
	if err != nil {
		return "", fmt.Errorf("cannot be read (%w)", err)
	}
	script, err := textfile.Decode(content)
	script = strings.ReplaceAll(script, "\r\n", "\n")
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot be read (%w)", err)
	case !strings.HasPrefix(script, "#!") || tftext.IsToken(script):
		return "", errors.New("is not a script")
	default:
		return script, nil
	}
}
