//go:build rehearsal

package rehearsal_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	fsxtypes "github.com/aws/aws-sdk-go-v2/service/fsx/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/tools"
)

// openSession starts the services for a configuration, in this process.
func openSession(tb testing.TB, file string, options rehearsal.Options) (*rehearsal.Session, *config.Platform, context.Context) {
	tb.Helper()
	platform, faults := config.Load(file)
	err := faults.Err()
	if err == nil {
		sets := append(rehearsal.MoreTools(platform), tools.Deploy, tools.Rehearse)
		options.Tools, err = tools.Ensure(tb.Context(), sets...)
	}
	if err != nil {
		tb.Fatal(err)
	}
	options.Binary = binary
	session, ctx, err := rehearsal.Open(tb.Context(), platform, options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { session.Close() })
	return session, platform, ctx
}

func failsWith(t *testing.T, err error, texts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("it did not fail with %q", texts)
		return
	}
	contains(t, err.Error(), texts...)
}

// judged is testdata/judged.yaml, deployed.
type judged struct {
	*rehearsal.Session
	*awsclient.Clients
	platform *config.Platform
	cluster  *ekstypes.Cluster
	// gpu is the self-managed group, and launch is what it was made from.
	gpu    astypes.AutoScalingGroup
	launch simulator.Launch
	role   string
	made   int
}

// One platform serves every case, since deploying it is most of the time. Each case mends what it breaks, but for the last ones.
func TestTheRehearsalRefusesWhatAWSWould(t *testing.T) {
	t.Parallel()
	session, platform, ctx := openSession(t, "testdata/judged.yaml", rehearsal.Options{DeployOnly: true, Out: t.Output()})
	must(t, session.Synth(ctx))
	must(t, session.Driver.Deploy(ctx, ""))
	j := &judged{Session: session, Clients: session.Stage.AWS, platform: platform}
	j.cluster = answered(j.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &platform.Name})).Cluster
	for _, group := range answered(j.AutoScaling.DescribeAutoScalingGroups(ctx, nil)).AutoScalingGroups {
		if simulator.ManagedGroup(group) == "" {
			j.gpu = group
		}
	}
	j.launch = answered(simulator.LaunchOf(ctx, j.Clients, platform.Name, j.gpu))
	profile := new(path.Base(*j.launch.Template.IamInstanceProfile.Arn))
	j.role = *answered(j.IAM.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: profile})).InstanceProfile.Roles[0].Arn

	t.Run("capacity", j.capacity)
	t.Run("launch templates", j.templates)
	t.Run("role and admission", j.roleAndAdmission)
	t.Run("network", j.network)
	t.Run("add-ons", j.addons)
	t.Run("Lustre", j.lustre)
	t.Run("HyperPod", j.hyperPod)
	t.Run("Helm", j.helm)
	t.Run("a managed group with no CNI", j.noCNI)
	t.Run("a subnet in use", j.subnetInUse)
	t.Run("a deployer with no entry", j.lockedOut)
}

func (j *judged) capacity(t *testing.T) {
	var found strings.Builder
	for _, node := range answered(j.Stage.Kubernetes.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})).Items {
		room := node.Status.Allocatable
		gpus, efas := room["nvidia.com/gpu"], room["vpc.amazonaws.com/efa"]
		fmt.Fprintln(&found, node.Labels["node.kubernetes.io/instance-type"], room.Cpu(), room.Pods(), &gpus, &efas, len(node.Spec.Taints))
	}
	contains(t, found.String(), "t3.large 1930m 35 0 0 0", "g6e.12xlarge 47810m 292 4 1 1")
}

// launchWith creates an empty self-managed group like the GPU one, with a change to its template.
func (j *judged) launchWith(t *testing.T, change func(*ec2types.RequestLaunchTemplateData), subnets ...string) error {
	j.made++
	name, own := fmt.Sprint("tried-", j.made), j.launch.Template
	data := &ec2types.RequestLaunchTemplateData{
		ImageId: own.ImageId, InstanceType: own.InstanceType, UserData: own.UserData,
		IamInstanceProfile: &ec2types.LaunchTemplateIamInstanceProfileSpecificationRequest{Arn: own.IamInstanceProfile.Arn},
		NetworkInterfaces: []ec2types.LaunchTemplateInstanceNetworkInterfaceSpecificationRequest{
			{DeviceIndex: new(int32(0)), InterfaceType: new("efa"), Groups: own.NetworkInterfaces[0].Groups},
		},
	}
	if change != nil {
		change(data)
	}
	if len(subnets) == 0 {
		subnets = []string{*j.gpu.VPCZoneIdentifier}
	}
	template := answered(j.EC2.CreateLaunchTemplate(t.Context(), &ec2.CreateLaunchTemplateInput{LaunchTemplateName: &name, LaunchTemplateData: data}))
	return failure(j.AutoScaling.CreateAutoScalingGroup(t.Context(), &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: new(int32(0)), MaxSize: new(int32(1)), VPCZoneIdentifier: new(strings.Join(subnets, ",")),
		LaunchTemplate: &astypes.LaunchTemplateSpecification{LaunchTemplateId: template.LaunchTemplate.LaunchTemplateId, Version: new("1")},
		Tags:           []astypes.Tag{{Key: new("kubernetes.io/cluster/judged"), Value: new("owned"), PropagateAtLaunch: new(true)}},
	}))
}

func (j *judged) groupNamed(t *testing.T, name string) string {
	filter := []ec2types.Filter{{Name: new("tag:Name"), Values: []string{"judged-" + name}}}
	return *answered(j.EC2.DescribeSecurityGroups(t.Context(), &ec2.DescribeSecurityGroupsInput{Filters: filter})).SecurityGroups[0].GroupId
}

func (j *judged) templates(t *testing.T) {
	type data = ec2types.RequestLaunchTemplateData
	encode := func(text string) *string { return new(base64.StdEncoding.EncodeToString([]byte(text))) }
	own := string(answered(base64.StdEncoding.DecodeString(*j.launch.Template.UserData)))
	must(t, j.launchWith(t, nil))
	for reason, change := range map[string]func(*data){
		"calls bootstrap.sh":               func(d *data) { d.UserData = encode("#!/bin/bash\n/etc/eks/bootstrap.sh judged\n") },
		"lacks the cluster's service CIDR": func(d *data) { d.UserData = encode(strings.Replace(own, "    cidr:", "    #", 1)) },
		"the image is AL2023":              func(d *data) { d.UserData = encode("[settings.kubernetes]\ncluster-name = 'judged'\n") },
		"architecture arm64":               func(d *data) { d.InstanceType = "m7g.large" },
		"m7i.large has no EFA":             func(d *data) { d.InstanceType = "m7i.large" },
		"no instance profile":              func(d *data) { d.IamInstanceProfile = nil },
		"to and from itself":               func(d *data) { d.NetworkInterfaces[0].Groups = []string{j.groupNamed(t, "nodes")} },
		"let nothing out to it":            func(d *data) { d.NetworkInterfaces[0].Groups = []string{j.groupNamed(t, "efa")} },
	} {
		refusedWith(t, j.launchWith(t, change), "NodeCreationFailure", reason)
	}
	failsWith(t, j.launchWith(t, nil, j.cluster.ResourcesVpcConfig.SubnetIds...), "cannot cross zones")
}

func (j *judged) roleAndAdmission(t *testing.T) {
	ctx, role, policy := t.Context(), new(path.Base(j.role)), new("arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy")
	answered(j.IAM.DetachRolePolicy(ctx, &iam.DetachRolePolicyInput{RoleName: role, PolicyArn: policy}))
	failsWith(t, j.launchWith(t, nil), "ec2:AssignPrivateIpAddresses", "by the CNI")
	answered(j.IAM.AttachRolePolicy(ctx, &iam.AttachRolePolicyInput{RoleName: role, PolicyArn: policy}))

	remove, entry := &eks.DeleteAccessEntryInput{ClusterName: j.cluster.Name, PrincipalArn: &j.role}, &eks.CreateAccessEntryInput{ClusterName: j.cluster.Name, PrincipalArn: &j.role}
	refusedWith(t, failure(j.EKS.CreateAccessEntry(ctx, entry)), "ResourceInUseException")
	answered(j.EKS.DeleteAccessEntry(ctx, remove))
	failsWith(t, j.launchWith(t, nil), "has no access entry")
	answered(j.EKS.CreateAccessEntry(ctx, entry))
	failsWith(t, j.launchWith(t, nil), "not as a node")
	answered(j.EKS.DeleteAccessEntry(ctx, remove))
	entry.Type = new("EC2_LINUX")
	answered(j.EKS.CreateAccessEntry(ctx, entry))
}

func (j *judged) network(t *testing.T) {
	ctx := t.Context()
	bare := answered(j.EC2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: j.cluster.ResourcesVpcConfig.VpcId, CidrBlock: new("10.0.255.0/24")})).Subnet.SubnetId
	failsWith(t, j.launchWith(t, nil, *bare), "cannot reach ec2, ecr.api, ecr.dkr, s3", "no route to 0.0.0.0/0")
	answered(j.EC2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: bare}))

	private := func(on bool) {
		answered(j.EKS.UpdateClusterConfig(ctx, &eks.UpdateClusterConfigInput{Name: j.cluster.Name, ResourcesVpcConfig: &ekstypes.VpcConfigRequest{EndpointPrivateAccess: &on}}))
	}
	private(false)
	failsWith(t, j.launchWith(t, nil), "the public one admits only [192.0.2.0/24]")
	private(true)
	must(t, j.launchWith(t, nil))
}

func (j *judged) addons(t *testing.T) {
	ctx, name := t.Context(), new("metrics-server")
	answered(j.EKS.CreateAddon(ctx, &eks.CreateAddonInput{ClusterName: j.cluster.Name, AddonName: name, ConfigurationValues: new(`{"nodeSelector": {"no": "such"}}`)}))
	addon := answered(j.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: j.cluster.Name, AddonName: name})).Addon
	if addon.Status != ekstypes.AddonStatusCreateFailed {
		t.Fatalf("the add-on is %s", addon.Status)
	}
	contains(t, aws.ToString(addon.Health.Issues[0].Message), "nowhere to run", "node affinity/selector")
	refusedWith(t, failure(j.EKS.CreatePodIdentityAssociation(ctx, &eks.CreatePodIdentityAssociationInput{
		ClusterName: j.cluster.Name, Namespace: new("default"), ServiceAccount: new("default"), RoleArn: j.cluster.RoleArn,
	})), "InvalidParameterException", "does not trust pods.eks.amazonaws.com")
}

func (j *judged) lustre(t *testing.T) {
	refusedWith(t, failure(j.FSx.CreateFileSystem(t.Context(), &fsx.CreateFileSystemInput{
		FileSystemType: "LUSTRE", StorageCapacity: new(int32(1200)), LustreConfiguration: &fsxtypes.CreateFileSystemLustreConfiguration{},
		SubnetIds: []string{*j.gpu.VPCZoneIdentifier}, SecurityGroupIds: []string{j.groupNamed(t, "control-plane")},
	})), "InvalidNetworkSettings", "port 988")
}

func (j *judged) hyperPod(t *testing.T) {
	cluster := hyperpod.Cluster{
		VpcConfig: hyperpod.VpcConfig{Subnets: []string{*j.gpu.VPCZoneIdentifier}, SecurityGroupIDs: []string{j.groupNamed(t, "nodes")}},
		InstanceGroups: []hyperpod.InstanceGroup{
			{InstanceType: "g5.8xlarge", ExecutionRole: j.role, LifeCycleConfig: hyperpod.LifeCycleConfig{SourceS3URI: "s3://none", OnCreate: "a.sh"}},
			{InstanceType: "ml.g5.8xlarge", ExecutionRole: j.role},
		},
	}
	cluster.Orchestrator.Eks.ClusterArn = *j.cluster.Arn
	err := failure(j.CloudFormation.CreateStack(t.Context(), &cloudformation.CreateStackInput{StackName: new("pod"), TemplateBody: new(hyperpod.NewTemplate(cluster))}))
	refusedWith(t, err, "ValidationError", "required dependencies", "g5.8xlarge is not a SageMaker instance type", "s3://none/a.sh does not exist",
		"does not trust sagemaker", "not allowed s3:GetObject", "EFA health checks")
}

// deployEdited synthesizes, replaces a text in a stack's JSON, and deploys that stack.
func (j *judged) deployEdited(t *testing.T, stack, old, replacement string) error {
	j.Edit = func(outDir string) error {
		file := filepath.Join(outDir, "stacks", stack, "cdk.tf.json")
		text := string(answered(os.ReadFile(file)))
		contains(t, text, old)
		return os.WriteFile(file, []byte(strings.ReplaceAll(text, old, replacement)), 0o600)
	}
	must(t, j.Synth(t.Context()))
	return j.Driver.Deploy(t.Context(), stack)
}

func (j *judged) helm(t *testing.T) {
	chart := j.platform.Charts["needy"]
	for name, c := range map[string]struct{ class, reason string }{"tainted": {"gp3", "untolerated taint"}, "unbound": {"none", "unbound"}} {
		chart.Values = constructs.Values{"class": c.class}
		j.platform.Charts = map[string]config.Chart{name: chart}
		must(t, j.Synth(t.Context()))
		failsWith(t, j.Driver.Deploy(t.Context(), "addons"), "release "+name+" waits for the pod", c.reason)
		// Helm was ended, and has left the release pending.
		must(t, j.Stage.Kubernetes.CoreV1().Secrets("default").Delete(t.Context(), "sh.helm.release.v1."+name+".v1", metav1.DeleteOptions{}))
	}
}

func (j *judged) noCNI(t *testing.T) {
	answered(j.EKS.DeleteAddon(t.Context(), &eks.DeleteAddonInput{ClusterName: j.cluster.Name, AddonName: new("vpc-cni")}))
	failsWith(t, j.deployEdited(t, "nodes", `"node_group_name_prefix": "general-"`, `"node_group_name_prefix": "second-"`),
		"aws_eks_node_group.", "NodeCreationFailure", "the cluster has no CNI")
}

func (j *judged) subnetInUse(t *testing.T) {
	var subnets map[string]string
	must(t, json.Unmarshal(answered(j.Driver.Outputs(t.Context(), j.Driver.Stacks[0]))["private_subnet_ids"], &subnets))
	id := subnets["us-west-2b"]
	cidr := *answered(j.EC2.DescribeSubnets(t.Context(), &ec2.DescribeSubnetsInput{SubnetIds: []string{id}})).Subnets[0].CidrBlock
	failsWith(t, j.deployEdited(t, "network", cidr, "10.0.254.0/24"), "nothing was deployed", id+" from under cluster")
	// The guard does not see through an expression, and then AWS refuses.
	failsWith(t, j.deployEdited(t, "network", cidr, `${lower(\"10.0.254.0/24\")}`), "DependencyViolation", id, "EKS cluster judged")
}

func (j *judged) lockedOut(t *testing.T) {
	answered(j.EKS.DeleteAccessEntry(t.Context(), &eks.DeleteAccessEntryInput{ClusterName: j.cluster.Name, PrincipalArn: new("arn:aws:iam::123456789012:user/rehearsal")}))
	kubeconfig := filepath.Join(j.Stage.Dir, ".kube", "judged.us-west-2.yaml")
	cmd := (&account{Stage: j.Stage}).command(j.Stage.Tools.Path("kubectl"), "--kubeconfig", kubeconfig, "get", "nodes")
	contains(t, fails(t, cmd), "logged in")
	failsWith(t, j.Stage.TakeLockout(), "user/rehearsal has no access entry")
}
