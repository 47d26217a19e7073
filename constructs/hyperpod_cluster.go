package constructs

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/cloudformationstack"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// HyperPodClusterProps configure a HyperPodCluster.
type HyperPodClusterProps struct {
	HyperPodClusterOptions
	Cluster Cluster
	Vpc     Vpc
	// OtherNodes are the cluster's ordinary groups. HyperPod's chart runs their
	// device plugins too, so create no DevicePlugin beside it.
	OtherNodes []NodeGroupOptions
	// ChartsDir is the folder that `drydock fetch` fills, absolute or relative to
	// the stack's own. Required unless Chart.Path is set.
	ChartsDir string

	Provider     cdktf.TerraformProvider
	HelmProvider cdktf.TerraformProvider
	DependsOn    []cdktf.ITerraformDependable
}

// HyperPodCluster is a SageMaker HyperPod cluster whose nodes join an EKS cluster.
type HyperPodCluster struct {
	Construct cdk.Construct
	Arn       string
	// RoleName and RoleArn identify the nodes' role.
	RoleName, RoleArn string
	// Role is the aws_iam_role.
	Role cdktf.TerraformResource
	// Resource is the aws_cloudformation_stack, which completes once the nodes
	// are in service, or with continuous provisioning as soon as they are asked for. Whatever needs one to run on should depend on it.
	Resource cdktf.TerraformResource
}

// NewHyperPodCluster creates the role, the script and the dependency chart, and
// then the cluster, through CloudFormation: the AWS provider has no resource for it.
func NewHyperPodCluster(scope cdk.Construct, id string, props HyperPodClusterProps) (*HyperPodCluster, error) {
	faults := props.Validate(props.Cluster, props.Vpc)
	props.Vpc.checkWiring(&faults)
	props.Cluster.checkIdentity(&faults)
	hyperpod.CheckKubernetes(&faults, fault.At("Cluster", "Version"), props.Cluster.Version)
	requireCluster(&faults, "Arn", props.Cluster.Arn)
	requireCluster(&faults, "HyperPodSecurityGroupID", props.Cluster.HyperPodSecurityGroupID)
	if props.Chart.Path == "" {
		check.Required(&faults, fault.At("ChartsDir"), props.ChartsDir, "give the folder that `drydock fetch` fills, or set Chart.Path")
	}
	if !reflect.ValueOf(props.HyperPodAddonOptions).IsZero() {
		faults.Add(fault.At("HyperPodAddonOptions"), "", "are for what runs once the cluster has nodes and DNS",
			"give them to NewHyperPodTeams, NewHyperPodTrainingOperator, NewHyperPodObservability and NewHyperPodSample")
	}
	if landingZoneOf(scope).KmsKeyArn != "" && !*cmp.Or(props.ContinuousProvisioning, new(true)) {
		faults.Add(fault.At("continuousProvisioning"), "false", "leaves no way to give the nodes' disks the landing zone's key", "remove it")
	}
	props.HyperPodClusterOptions = props.WithDefaults(props.Cluster.Name, props.Vpc)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *HyperPodCluster {
		h := hyperPodBuilder{s, props}
		// SageMaker's managed policy reads only buckets whose names start like this.
		scripts := s.child("scripts").newBucket("sagemaker-"+props.Name, false)
		nodeRole := h.executionRole(scripts)
		// Handlers allow twelve hours, and capacity can take that long to come.
		const patience = "12h"
		stack := cloudformationstack.NewCloudformationStack(s.scope, new("cluster"), &cloudformationstack.CloudformationStackConfig{
			Provider: s.provider, DependsOn: s.after(append(slices.Concat(nodeRole.grants, h.upload(scripts)), h.dependencies())...),
			Name:         new("hyperpod-" + props.Name),
			TemplateBody: tftext.Ptr(hyperpod.NewTemplate(h.cluster(nodeRole, scripts))),
			PolicyBody:   new(hyperpod.StackPolicy),
			Timeouts:     &cloudformationstack.CloudformationStackTimeouts{Create: new(patience), Update: new(patience), Delete: new(patience)},
		})
		return &HyperPodCluster{
			Construct: s.scope, Arn: *stack.Outputs().Lookup(new(hyperpod.ArnOutput)), RoleName: nodeRole.name, RoleArn: nodeRole.arn, Resource: stack,
			Role: nodeRole.resource,
		}
	})
}

type hyperPodBuilder struct {
	resourceScope
	HyperPodClusterProps
}

// placement names one subnet: given several, SageMaker would pick one itself.
func (h hyperPodBuilder) placement(zone string) hyperpod.VpcConfig {
	return hyperpod.VpcConfig{SecurityGroupIDs: []string{h.Cluster.HyperPodSecurityGroupID}, Subnets: []string{h.Vpc.PrivateSubnets[zone]}}
}

func (h hyperPodBuilder) cluster(nodeRole *role, scripts bucket) hyperpod.Cluster {
	cluster := hyperpod.Cluster{ClusterName: h.Name, VpcConfig: h.placement(h.Zone), NodeRecovery: "None"}
	cluster.Orchestrator.Eks.ClusterArn = h.Cluster.Arn
	if *h.NodeRecovery {
		cluster.NodeRecovery = "Automatic"
	}
	if *cmp.Or(h.ContinuousProvisioning, new(h.hasSpot() || h.kmsKey("") != "")) { // no other cluster takes either
		cluster.NodeProvisioningMode = "Continuous"
	}
	for _, name := range slices.Sorted(maps.Keys(h.InstanceGroups)) {
		options := h.InstanceGroups[name]
		group := hyperpod.InstanceGroup{
			InstanceGroupName: name, InstanceType: options.InstanceType, InstanceCount: *options.Count,
			ExecutionRole:           nodeRole.arn,
			LifeCycleConfig:         hyperpod.LifeCycleConfig{SourceS3URI: "s3://" + scripts.name, OnCreate: onCreateKey},
			InstanceStorageConfigs:  h.disks(options.DiskGiB),
			ThreadsPerCore:          options.ThreadsPerCore,
			OnStartDeepHealthChecks: options.DeepHealthChecks,
			TrainingPlanArn:         options.TrainingPlanArn,
		}
		if options.Spot {
			group.CapacityRequirements.Spot = &struct{}{}
		}
		if options.Zone != h.Zone {
			group.OverrideVpcConfig = new(h.placement(options.Zone))
		}
		if len(options.Labels) > 0 {
			group.KubernetesConfig.Labels = options.Labels
		}
		for _, taint := range parseTaints(options.Taints) {
			group.KubernetesConfig.Taints = append(group.KubernetesConfig.Taints, hyperpod.Taint(taint))
		}
		cluster.InstanceGroups = append(cluster.InstanceGroups, group)
	}
	return cluster
}

func (h hyperPodBuilder) disks(sizeGiB int) []hyperpod.StorageConfig {
	key := h.kmsKey("")
	disks := []hyperpod.StorageConfig{{EbsVolumeConfig: hyperpod.Volume{VolumeSizeInGB: sizeGiB, VolumeKmsKeyID: key}}}
	if key != "" {
		disks = append(disks, hyperpod.StorageConfig{EbsVolumeConfig: hyperpod.Volume{RootVolume: true, VolumeKmsKeyID: key}})
	}
	return disks
}

// grantKey lets nodes read their script, and SageMaker encrypt their disks.
func (h hyperPodBuilder) grantKey(nodes *role) {
	key := h.kmsKey("")
	if key == "" {
		return
	}
	allow := func(actions, service string) iampolicy.Statement {
		return iampolicy.Statement{
			Action: iampolicy.Actions("kms:", actions), Resource: []string{key}, Condition: viaService(service, h.Cluster.Region),
		}
	}
	nodes.allow("key", allow("Decrypt", "s3"), allow("CreateGrant DescribeKey", "sagemaker"))
}

// executionRole is the nodes' role. SageMaker admits it to the cluster itself.
func (h hyperPodBuilder) executionRole(scripts bucket) *role {
	created := h.newRole(h.Name+"-hyperpod", h.trustService("sagemaker"))
	created.attach("AmazonSageMakerClusterInstanceRolePolicy")
	created.attach(h.Policies...)
	h.grantKey(created)

	// The account is left open, as the subnets may be shared from another.
	ec2 := func(resource string) string { return h.arn("ec2:" + h.Cluster.Region + ":*:" + resource) }
	interfaces := []string{ec2("instance/*"), ec2("network-interface/*")}
	network := append(slices.Clone(interfaces), ec2("vpc/"+h.Vpc.ID), ec2("security-group/"+h.Cluster.HyperPodSecurityGroupID))
	zones := []string{h.Zone}
	for _, group := range h.InstanceGroups {
		zones = append(zones, group.Zone)
	}
	slices.Sort(zones)
	for _, zone := range slices.Compact(zones) {
		network = append(network, ec2("subnet/"+h.Vpc.PrivateSubnets[zone]))
	}
	actions := iampolicy.Actions
	created.allow("nodes",
		iampolicy.Statement{Resource: iampolicy.Everything(), Action: slices.Concat(
			actions("ec2:Describe", "DhcpOptions InstanceTypes Instances NetworkInterfaces SecurityGroups Subnets Tags Vpcs"),
			actions("ecr:", "BatchCheckLayerAvailability BatchGetImage GetAuthorizationToken GetDownloadUrlForLayer"),
			[]string{"cloudwatch:DescribeAlarms", "ec2:DetachNetworkInterface"},
		)},
		iampolicy.Statement{Resource: network, Action: actions("ec2:", `AssignPrivateIpAddresses CreateNetworkInterface CreateNetworkInterfacePermission
			DeleteNetworkInterface DeleteNetworkInterfacePermission ModifyNetworkInterfaceAttribute UnassignPrivateIpAddresses`)},
		iampolicy.Statement{Resource: interfaces, Action: []string{"ec2:AttachNetworkInterface"}},
		iampolicy.Statement{Resource: interfaces[1:], Action: []string{"ec2:CreateTags"}},
		iampolicy.Statement{Resource: []string{h.Cluster.Arn}, Action: []string{"eks-auth:AssumeRoleForPodIdentity"}},
		iampolicy.Statement{Resource: []string{h.arn("s3:::" + scripts.name), h.arn("s3:::" + scripts.name + "/*")}, Action: actions("s3:", "GetObject ListBucket")},
	)
	return created
}
