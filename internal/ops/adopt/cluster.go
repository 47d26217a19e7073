package adopt

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func (r *reader) readControlPlane(ctx context.Context) error {
	c := r.cluster
	role, err := r.role(ctx, stackgraph.Cluster, aws.ToString(c.RoleArn))
	if err != nil {
		return err
	}
	logs, err := r.logGroup(ctx)
	if err != nil {
		return err
	}
	vpc := c.ResourcesVpcConfig
	arguments := args{
		"name": c.Name, "role_arn": c.RoleArn, "tags": r.ownTags(c.Tags), "deletion_protection": c.DeletionProtection,
		"enabled_cluster_log_types": enabledLogs(c.Logging),
		"vpc_config": args{
			"subnet_ids": vpc.SubnetIds, "security_group_ids": vpc.SecurityGroupIds, "public_access_cidrs": vpc.PublicAccessCidrs,
			"endpoint_public_access": vpc.EndpointPublicAccess, "endpoint_private_access": vpc.EndpointPrivateAccess,
		},
		"kubernetes_network_config": block(c.KubernetesNetworkConfig, kubernetesNetwork),
		"access_config":             block(c.AccessConfig, func(a *types.AccessConfigResponse) args { return args{"authentication_mode": a.AuthenticationMode} }),
		"upgrade_policy":            block(c.UpgradePolicy, func(u *types.UpgradePolicyResponse) args { return args{"support_type": u.SupportType} }),
		"zonal_shift_config":        block(c.ZonalShiftConfig, func(z *types.ZonalShiftConfigResponse) args { return args{"enabled": z.Enabled} }),
		"remote_network_config":     block(c.RemoteNetworkConfig, remoteNetworks),
		"encryption_config":         blocks(c.EncryptionConfig, r.encryption),
		"compute_config": block(c.ComputeConfig, func(c *types.ComputeConfigResponse) args {
			return args{"enabled": c.Enabled, "node_pools": c.NodePools, "node_role_arn": c.NodeRoleArn}
		}),
		"storage_config": block(c.StorageConfig, func(s *types.StorageConfigResponse) args {
			return args{"block_storage": block(s.BlockStorage, func(b *types.BlockStorage) args { return args{"enabled": b.Enabled} })}
		}),
	}
	if r.autoMode() {
		r.note("Auto Mode is on. After the first deploy, `autoMode: {}` in the cluster section lets you add nodePools.")
		nodeRole, err := r.role(ctx, stackgraph.Cluster, aws.ToString(c.ComputeConfig.NodeRoleArn))
		if err != nil {
			return err
		}
		role, r.managedRoles = append(nodeRole, role...), append(r.managedRoles, aws.ToString(c.ComputeConfig.NodeRoleArn))
	}
	r.controlPlane = r.add(stackgraph.Cluster, "aws_eks_cluster", r.Cluster, r.Cluster, arguments).after(role...).after(logs...)
	// AWS does not tell these two, and a difference in either replaces the cluster.
	r.controlPlane.IgnoreChanges = append(r.controlPlane.IgnoreChanges, "bootstrap_self_managed_addons", "access_config[0].bootstrap_cluster_creator_admin_permissions")
	return nil
}

func (r *reader) autoMode() bool {
	return r.cluster.ComputeConfig != nil && aws.ToBool(r.cluster.ComputeConfig.Enabled)
}

func kubernetesNetwork(network *types.KubernetesNetworkConfigResponse) args {
	return args{
		"ip_family": network.IpFamily, "service_ipv4_cidr": network.ServiceIpv4Cidr,
		"elastic_load_balancing": block(network.ElasticLoadBalancing, func(b *types.ElasticLoadBalancing) args { return args{"enabled": b.Enabled} }),
	}
}

func (r *reader) encryption(encryption types.EncryptionConfig) args {
	// The provider requires the list, and takes no other.
	return args{"resources": []string{"secrets"}, "provider": block(encryption.Provider, func(provider *types.Provider) args {
		r.note("KMS key %s is used by its ARN, and not imported.", aws.ToString(provider.KeyArn))
		return args{"key_arn": provider.KeyArn}
	})}
}

func remoteNetworks(remote *types.RemoteNetworkConfigResponse) args {
	return args{
		"remote_node_networks": blocks(remote.RemoteNodeNetworks, func(n types.RemoteNodeNetwork) args { return args{"cidrs": n.Cidrs} }),
		"remote_pod_networks":  blocks(remote.RemotePodNetworks, func(n types.RemotePodNetwork) args { return args{"cidrs": n.Cidrs} }),
	}
}

func enabledLogs(logging *types.Logging) (enabled []types.LogType) {
	if logging == nil {
		return nil
	}
	for _, setup := range logging.ClusterLogging {
		if aws.ToBool(setup.Enabled) {
			enabled = append(enabled, setup.Types...)
		}
	}
	return enabled
}

func (r *reader) logGroup(ctx context.Context) ([]*entry, error) {
	name := "/aws/eks/" + r.Cluster + "/cluster"
	groups, err := awsclient.All(ctx, cloudwatchlogs.NewDescribeLogGroupsPaginator(r.aws.Logs, &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: &name}),
		func(page *cloudwatchlogs.DescribeLogGroupsOutput) []logtypes.LogGroup { return page.LogGroups })
	for _, group := range groups {
		if aws.ToString(group.LogGroupName) != name {
			continue
		}
		tags, err := r.aws.Logs.ListTagsForResource(ctx, &cloudwatchlogs.ListTagsForResourceInput{ResourceArn: new(strings.TrimSuffix(aws.ToString(group.Arn), ":*"))})
		if err != nil {
			return nil, err
		}
		return []*entry{r.add(stackgraph.Cluster, "aws_cloudwatch_log_group", r.Cluster, name, args{
			"name": name, "retention_in_days": group.RetentionInDays, "kms_key_id": group.KmsKeyId, "tags": r.ownTags(tags.Tags),
		})}, nil
	}
	return nil, err
}

func (r *reader) noteOtherParts(ctx context.Context) error {
	profiles, err := awsclient.All(ctx, eks.NewListFargateProfilesPaginator(r.aws.EKS, &eks.ListFargateProfilesInput{ClusterName: &r.Cluster}),
		func(page *eks.ListFargateProfilesOutput) []string { return page.FargateProfileNames })
	if err != nil {
		return err
	}
	for _, name := range profiles {
		r.note("Fargate profile %s is not imported. The cluster cannot be destroyed while it exists.", name)
	}
	providers, err := awsclient.All(ctx, eks.NewListIdentityProviderConfigsPaginator(r.aws.EKS, &eks.ListIdentityProviderConfigsInput{ClusterName: &r.Cluster}),
		func(page *eks.ListIdentityProviderConfigsOutput) []types.IdentityProviderConfig {
			return page.IdentityProviderConfigs
		})
	for _, provider := range providers {
		r.note("Identity provider configuration %s is not imported.", aws.ToString(provider.Name))
	}
	return err
}
