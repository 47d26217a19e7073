package simulator

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

// Fault is something that AWS would create without complaint, and that would not work.
type Fault struct {
	// ARN is that of the cluster or the Fargate profile.
	ARN string
	Err error
}

// Judge looks at what no call of a deploy waits for: Pod Identity, Auto Mode, node pools, Fargate and webhooks. A deleted cluster has no faults.
func (s *Simulator) Judge(ctx context.Context) ([]Fault, error) {
	cluster, err := s.cluster(ctx)
	if _, deleted := errors.AsType[*ekstypes.ResourceNotFoundException](err); deleted {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	vpc, vpcErr := reach.Read(ctx, s.AWS.EC2, aws.ToString(cluster.ResourcesVpcConfig.VpcId))
	profiles, profilesErr := s.fargateProfiles(ctx)
	if err := errors.Join(vpcErr, profilesErr); err != nil {
		return nil, err
	}
	var faults []Fault
	for _, err := range []error{s.CheckPodIdentities(ctx), s.checkIdentityAgent(ctx, cluster), s.checkAutoMode(ctx, cluster, vpc), s.Webhooks.CheckReachable(ctx)} {
		faults = append(faults, Fault{aws.ToString(cluster.Arn), err})
	}
	for _, err := range []error{s.checkIPv6WaysOut(cluster, vpc, profiles), s.checkWindowsGroups(ctx, cluster), s.checkNodePools(ctx, cluster)} {
		faults = append(faults, Fault{aws.ToString(cluster.Arn), err})
	}
	for _, profile := range profiles {
		faults = append(faults, Fault{aws.ToString(profile.FargateProfileArn), s.checkFargate(ctx, cluster, vpc, profile)})
	}
	return slices.DeleteFunc(faults, func(f Fault) bool { return f.Err == nil }), nil
}

// inClusterGroup returns a machine of EKS's own in each subnet.
func inClusterGroup(cluster *ekstypes.Cluster, subnets []string) []reach.Host {
	return inEach(subnets, reach.Host{Groups: []string{aws.ToString(cluster.ResourcesVpcConfig.ClusterSecurityGroupId)}})
}
