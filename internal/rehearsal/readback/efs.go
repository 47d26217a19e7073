package readback

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/efs"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

func (r *reader) efs(ctx context.Context) error {
	want, client := r.Platform.Resolve().FileSystem(stackgraph.Efs).Efs.WithDefaults(), r.AWS.EFS
	id, err := output[string](r, "file_system_id")
	if err != nil {
		return err
	}
	described, describeErr := client.DescribeFileSystems(ctx, &efs.DescribeFileSystemsInput{FileSystemId: &id})
	backup, backupErr := client.DescribeBackupPolicy(ctx, &efs.DescribeBackupPolicyInput{FileSystemId: &id})
	policy, policyErr := client.DescribeFileSystemPolicy(ctx, &efs.DescribeFileSystemPolicyInput{FileSystemId: &id})
	targets, targetsErr := client.DescribeMountTargets(ctx, &efs.DescribeMountTargetsInput{FileSystemId: &id})
	if err := errors.Join(describeErr, backupErr, policyErr, targetsErr); err != nil {
		return err
	}
	files, err := only(described.FileSystems, "file system "+id)
	if err != nil {
		return err
	}
	same(r, "being encrypted", aws.ToBool(files.Encrypted), true)
	same(r, "the performance mode", string(files.PerformanceMode), want.PerformanceMode)
	same(r, "the throughput mode", string(files.ThroughputMode), want.ThroughputMode)
	same(r, "being One Zone", files.AvailabilityZoneName != nil, want.Zone != "")
	same(r, "being backed up", backup.BackupPolicy.Status == "ENABLED", *want.Backup)
	text := aws.ToString(policy.Policy)
	r.expect(strings.Contains(text, "aws:SecureTransport") && !strings.Contains(text, "Allow"), "the policy does not demand TLS and IAM: %s", text)
	var subnets []string
	for _, target := range targets.MountTargets {
		subnets = append(subnets, aws.ToString(target.SubnetId))
	}
	return r.placement(ctx, subnets, constructs.PrivateSubnets, r.Platform.Resolve().FileSystem(stackgraph.Efs).EfsVolumes.Zones)
}

func (r *reader) accessPoints(ctx context.Context) error {
	ids, err := output[map[string]string](r, "access_point_ids")
	if err != nil {
		return err
	}
	for name, want := range r.Platform.Resolve().FileSystem(stackgraph.Efs).Efs.WithDefaults().Volumes {
		out, err := r.AWS.EFS.DescribeAccessPoints(ctx, &efs.DescribeAccessPointsInput{AccessPointId: new(ids[name])})
		if err != nil {
			return err
		}
		point, err := only(out.AccessPoints, "the access point of "+name)
		if err != nil {
			return err
		}
		same(r, "the uid of "+name, int(aws.ToInt64(point.PosixUser.Uid)), *want.UID)
		same(r, "the gid of "+name, int(aws.ToInt64(point.PosixUser.Gid)), *want.GID)
		same(r, "the folder of "+name, aws.ToString(point.RootDirectory.Path), want.Path)
	}
	return nil
}

// efsRule expects the mount targets to admit NFS from the clients, and nothing else.
func (r *reader) efsRule(ctx context.Context) error {
	targets, err := outputOf[string](r, stackgraph.Efs, "security_group_id")
	if err != nil {
		return err
	}
	groups := map[string]string{}
	if existing := r.Platform.Nomad.Existing; existing != nil {
		groups["clients"] = existing.SecurityGroupID
	} else if groups, err = output[map[string]string](r, "security_group_ids"); err != nil {
		return err
	}
	out, err := r.AWS.EC2.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: []string{targets}})
	if err != nil {
		return err
	}
	group, err := only(out.SecurityGroups, "security group "+targets)
	if err != nil {
		return err
	}
	rule, err := only(group.IpPermissions, "rules into the mount targets")
	if err != nil {
		return err
	}
	same(r, "the mount targets' ports", [2]int32{aws.ToInt32(rule.FromPort), aws.ToInt32(rule.ToPort)}, [2]int32{2049, 2049})
	var sources []string
	for _, pair := range rule.UserIdGroupPairs {
		sources = append(sources, aws.ToString(pair.GroupId))
	}
	for _, ranged := range rule.IpRanges {
		sources = append(sources, aws.ToString(ranged.CidrIp))
	}
	sameSet(r, "the sources of NFS", sources, []string{groups["clients"]})
	return nil
}
