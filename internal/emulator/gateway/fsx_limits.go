package gateway

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

func badRequest(format string, args ...any) *refusal {
	return &refusal{"BadRequest", fmt.Sprintf(format, args...)}
}

// checkSize knows the capacities and throughputs that FSx offers.
func checkSize(storage types.StorageType, capacity int32, lustre *types.LustreFileSystemConfiguration) *refusal {
	if storage == types.StorageTypeIntelligentTiering {
		if throughput := aws.ToInt32(lustre.ThroughputCapacity); throughput == 0 || throughput%4000 != 0 {
			return badRequest("ThroughputCapacity %d is not a multiple of 4000.", throughput)
		}
		return nil
	}
	deployment, throughput := cmp.Or(lustre.DeploymentType, types.LustreDeploymentTypeScratch1), aws.ToInt32(lustre.PerUnitStorageThroughput)
	offered, small, step := []int32{0}, []int32{1200}, int32(2400)
	switch {
	case storage == types.StorageTypeHdd:
		offered, small, step = []int32{12, 40}, nil, map[int32]int32{12: 6000, 40: 1800}[throughput]
	case deployment == types.LustreDeploymentTypeScratch1:
		small, step = []int32{1200, 2400}, 3600
	case deployment == types.LustreDeploymentTypePersistent1:
		offered = []int32{50, 100, 200}
	case deployment == types.LustreDeploymentTypePersistent2:
		offered = []int32{125, 250, 500, 1000}
	}
	if !slices.Contains(offered, throughput) {
		return badRequest("PerUnitStorageThroughput %d is not valid for %s, which takes %v.", throughput, deployment, offered)
	}
	if aws.ToBool(lustre.EfaEnabled) && throughput > 0 {
		small, step = nil, 4800*1000/throughput
	}
	if !slices.Contains(small, capacity) && (capacity <= 0 || capacity%step != 0) {
		return badRequest("Invalid storage capacity %d for %s, which takes %v or a multiple of %d.", capacity, deployment, small, step)
	}
	return nil
}

// checkPorts is FSx's own check, that the file servers reach each other. With no group they get the VPC's default one.
func (l *lustre) checkPorts(ctx context.Context, in *fsx.CreateFileSystemInput) *refusal {
	if len(in.SecurityGroupIds) == 0 {
		return nil
	}
	var servers reach.End
	subnets, err := l.ec2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: in.SubnetIds})
	if err == nil && len(subnets.Subnets) > 0 {
		servers.Range, _ = netip.ParsePrefix(aws.ToString(subnets.Subnets[0].CidrBlock)) // no rule covers a range that is not valid
		servers.Groups, err = reach.Groups(ctx, l.ec2, in.SecurityGroupIds)
	}
	const code, port = "InvalidNetworkSettings", 988
	switch {
	case err != nil:
		return &refusal{code, err.Error()}
	case !servers.Admits(servers, port) || !servers.Sends(servers, port):
		return &refusal{code, "The file system cannot be created because the provided security groups do not permit Lustre LNET network traffic on port 988"}
	case aws.ToBool(in.LustreConfiguration.EfaEnabled) && !servers.OpenToItself():
		return &refusal{code, "An EFA-enabled file system needs a security group that allows all traffic to and from itself"}
	}
	return nil
}

func (l *lustre) checkLink(fileSystem *types.FileSystem, in *fsx.CreateDataRepositoryAssociationInput) *refusal {
	if fileSystem.LustreConfiguration.DeploymentType == types.LustreDeploymentTypeScratch1 || fileSystem.StorageType == types.StorageTypeIntelligentTiering {
		return &refusal{"UnsupportedOperation", "This kind of file system does not support data repository associations."}
	}
	count := 0
	for _, other := range l.links {
		if *other.FileSystemId != *fileSystem.FileSystemId {
			continue
		}
		count++
		for _, paths := range [][2]*string{{in.FileSystemPath, other.FileSystemPath}, {in.DataRepositoryPath, other.DataRepositoryPath}} {
			a, b := strings.TrimSuffix(aws.ToString(paths[0]), "/")+"/", strings.TrimSuffix(aws.ToString(paths[1]), "/")+"/"
			if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
				return badRequest("The path %s overlaps with %s of the data repository association %s.", a, b, *other.AssociationId)
			}
		}
	}
	if count >= 8 {
		return &refusal{"ServiceLimitExceeded", "A file system has at most 8 data repository associations."}
	}
	return nil
}
