package readback

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/emulator/simulator"
)

func (r *reader) nodeGroup(ctx context.Context, name string) error {
	selfManaged := r.Platform.NodeGroups[name].SelfManaged
	want := r.Platform.NodeGroups[name].WithDefaults(r.Platform.Resolve().Vpc)
	names, namesErr := output[map[string]string](r, "auto_scaling_group_names")
	roles, rolesErr := output[map[string]string](r, "node_role_arns")
	if err := errors.Join(namesErr, rolesErr); err != nil {
		return err
	}
	groups, err := r.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{names[name]}})
	if err != nil {
		return err
	}
	group, err := only(groups.AutoScalingGroups, "Auto Scaling group "+names[name])
	if err != nil {
		return err
	}
	same(r, "min", int(aws.ToInt32(group.MinSize)), want.Min)
	same(r, "max", int(aws.ToInt32(group.MaxSize)), want.Max)
	if r.livedIn() {
		want.Desired = new(int(aws.ToInt32(group.DesiredCapacity)))
	}
	same(r, "the number of instances", len(group.Instances), *want.Desired)
	same(r, "being managed by EKS", simulator.ManagedGroup(group) != "", !selfManaged)

	if r.Platform.Addons.ClusterAutoscaler != nil && want.Max > want.Min {
		r.autoscalerTags(group, want)
	}

	if selfManaged {
		sameSet(r, "the target groups", group.TargetGroupARNs, want.TargetGroupArns)
	}
	includes(r, "the group's tags", groupTags(group), want.GroupTags)

	policies := want.Policies
	if want.RoleArn == "" {
		policies = slices.Concat(policies, []string{"AmazonEKSWorkerNodePolicy", "AmazonSSMManagedInstanceCore"})
		if !r.Platform.Addons.VpcCni.HasRole() && !r.Platform.Network.IPv6 {
			policies = append(policies, "AmazonEKS_CNI_Policy")
		}
	}
	return errors.Join(
		r.groupPlacement(ctx, group, want),
		r.launch(ctx, group, want),
		r.hasPolicies(ctx, path.Base(roles[name]), policies...),
		r.admission(ctx, roles[name], selfManaged),
		r.registeredNodes(ctx, group, want),
	)
}

func (r *reader) groupPlacement(ctx context.Context, group astypes.AutoScalingGroup, want constructs.NodeGroupOptions) error {
	subnets := strings.Split(aws.ToString(group.VPCZoneIdentifier), ",")
	if len(want.SubnetIDs) > 0 {
		sameSet(r, "the subnets", subnets, want.SubnetIDs)
		return nil
	}
	return r.placement(ctx, subnets, want.Subnets, want.Zones)
}

func groupTags(group astypes.AutoScalingGroup) map[string]string {
	tags := map[string]string{}
	for _, tag := range group.Tags {
		tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return tags
}

func (r *reader) autoscalerTags(group astypes.AutoScalingGroup, want constructs.NodeGroupOptions) {
	const prefix = "k8s.io/cluster-autoscaler/"
	wanted := map[string]string{prefix + "enabled": "true", prefix + r.Platform.Name: "owned"}
	for key, value := range want.Labels {
		wanted[prefix+"node-template/label/"+key] = value
	}
	includes(r, "the group's tags", groupTags(group), overlaid(wanted, want.GroupTags))
}

// launch checks what the group's instances are made from.
func (r *reader) launch(ctx context.Context, group astypes.AutoScalingGroup, want constructs.NodeGroupOptions) error {
	launch, err := simulator.LaunchOf(ctx, r.AWS, r.Platform.Name, group)
	if err != nil {
		return err
	}
	data := launch.Template
	sameSet(r, "the instance types", launch.InstanceTypes, want.InstanceTypes)
	same(r, "the use of Spot", launch.Spot, want.Spot && want.OnDemandPercent < 100)
	r.groupSettings(group, launch.Managed, want)
	if want.LaunchTemplate != nil {
		return nil
	}
	if err := r.templateSettings(ctx, data, want); err != nil {
		return err
	}
	if want.ImageID != "" {
		same(r, "the image", aws.ToString(data.ImageId), want.ImageID)
	}
	r.expect(data.MetadataOptions != nil && data.MetadataOptions.HttpTokens == ec2types.LaunchTemplateHttpTokensStateRequired, "IMDSv2 is not required")
	r.expect(slices.ContainsFunc(data.BlockDeviceMappings, func(disk ec2types.LaunchTemplateBlockDeviceMapping) bool {
		return disk.Ebs != nil && aws.ToBool(disk.Ebs.Encrypted) && int(aws.ToInt32(disk.Ebs.VolumeSize)) == want.DiskGiB
	}), "there is no encrypted disk of %d GiB", want.DiskGiB)
	same(r, "having an EFA", slices.ContainsFunc(data.NetworkInterfaces, func(i ec2types.LaunchTemplateInstanceNetworkInterfaceSpecification) bool {
		return strings.HasPrefix(aws.ToString(i.InterfaceType), "efa")
	}), want.Efa)
	placed := data.Placement != nil && data.Placement.GroupName != nil
	same(r, "having a placement group", placed, want.Efa && want.CapacityReservationID == "")
	if placed {
		_, err = r.AWS.EC2.DescribePlacementGroups(ctx, &ec2.DescribePlacementGroupsInput{GroupNames: []string{*data.Placement.GroupName}})
	}
	return err
}

// admission checks that the nodes' role is let in, where that is not left to EKS.
func (r *reader) admission(ctx context.Context, role string, selfManaged bool) error {
	switch {
	case r.clusterOptions().NodeAuth == constructs.NodeAuthAwsAuth:
		awsAuth, err := r.Kubernetes.CoreV1().ConfigMaps(metav1.NamespaceSystem).Get(ctx, "aws-auth", metav1.GetOptions{})
		if err != nil {
			return err
		}
		r.expect(strings.Contains(awsAuth.Data["mapRoles"], ":role/"+path.Base(role)), "aws-auth has no row for %s", role)
	case selfManaged:
		out, err := r.AWS.EKS.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &r.Platform.Name, PrincipalArn: &role})
		if err != nil {
			return err
		}
		same(r, "the type of the access entry", aws.ToString(out.AccessEntry.Type), "EC2_LINUX")
	}
	return nil
}

func (r *reader) registeredNodes(ctx context.Context, group astypes.AutoScalingGroup, want constructs.NodeGroupOptions) error {
	nodes, err := r.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var wantTaints []string
	for _, taint := range want.Taints {
		wantTaints = append(wantTaints, strings.Replace(taint, "=:", ":", 1))
	}
	count := 0
	for _, node := range nodes.Items {
		if !slices.ContainsFunc(group.Instances, func(i astypes.Instance) bool { return path.Base(node.Spec.ProviderID) == aws.ToString(i.InstanceId) }) {
			continue
		}
		count++
		var taints []string
		for _, taint := range node.Spec.Taints {
			if !r.livedIn() || slices.Contains(wantTaints, taint.ToString()) { // controllers add their own
				taints = append(taints, taint.ToString())
			}
		}
		if want.ImageID == "" && (want.LaunchTemplate == nil || !want.LaunchTemplate.SetsImage) {
			r.hasKubelet(node)
		}
		r.nodeSystem(node, want)
		includes(r, "the labels of "+node.Name, node.Labels, want.Labels)
		sameSet(r, "the taints of "+node.Name, taints, wantTaints)
	}
	same(r, "the number of Nodes", count, *want.Desired)
	return nil
}
