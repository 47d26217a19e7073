package simulator

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Launch is what the instances of an Auto Scaling group are made from.
type Launch struct {
	// Template is the user's, and is empty for a managed group that has none.
	Template      ec2types.ResponseLaunchTemplateData
	InstanceTypes []string
	Spot          bool
	// Managed is nil for a self-managed group.
	Managed *ekstypes.Nodegroup
}

// ManagedGroup returns the name of the EKS node group that owns a group, or "".
func ManagedGroup(group astypes.AutoScalingGroup) string { return tag(group, "eks:nodegroup-name") }

// LaunchOf asks EKS and EC2 how a group of the cluster launches its instances.
func LaunchOf(ctx context.Context, clients *awsclient.Clients, cluster string, group astypes.AutoScalingGroup) (Launch, error) {
	var launch Launch
	template := group.LaunchTemplate
	if name := ManagedGroup(group); name != "" {
		out, err := clients.EKS.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &name})
		if err != nil {
			return launch, err
		}
		launch = Launch{Managed: out.Nodegroup, InstanceTypes: out.Nodegroup.InstanceTypes, Spot: out.Nodegroup.CapacityType == ekstypes.CapacityTypesSpot}
		own := out.Nodegroup.LaunchTemplate
		if own == nil {
			return launch, nil
		}
		template = &astypes.LaunchTemplateSpecification{LaunchTemplateId: own.Id, Version: own.Version}
	} else if policy := group.MixedInstancesPolicy; policy != nil && policy.LaunchTemplate != nil {
		template = policy.LaunchTemplate.LaunchTemplateSpecification
		for _, override := range policy.LaunchTemplate.Overrides {
			launch.InstanceTypes = append(launch.InstanceTypes, aws.ToString(override.InstanceType))
		}
		if mix := policy.InstancesDistribution; mix != nil && mix.OnDemandPercentageAboveBaseCapacity != nil {
			launch.Spot = *mix.OnDemandPercentageAboveBaseCapacity < 100
		}
	}
	if template == nil {
		return launch, errors.New("it has no launch template")
	}
	out, err := clients.EC2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{
		LaunchTemplateId: template.LaunchTemplateId,
		Versions:         []string{cmp.Or(aws.ToString(template.Version), "$Default")},
	})
	if err != nil {
		return launch, err
	}
	if len(out.LaunchTemplateVersions) == 0 || out.LaunchTemplateVersions[0].LaunchTemplateData == nil {
		return launch, errors.New("its launch template lacks the version that it names")
	}
	launch.Template = *out.LaunchTemplateVersions[0].LaunchTemplateData
	if len(launch.InstanceTypes) == 0 {
		launch.InstanceTypes = []string{string(launch.Template.InstanceType)}
	}
	return launch, nil
}
