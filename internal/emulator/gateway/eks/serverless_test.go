package eks_test

import (
	"testing"

	api "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/emulator/limitation"
)

func TestAutoMode(t *testing.T) {
	client, _ := withCluster(t)
	ctx, in := t.Context(), clusterInput("role", "a", "b")
	in.Name, in.ComputeConfig = new("auto"), &types.ComputeConfigRequest{Enabled: new(true), NodePools: []string{"system"}}
	says(t, failure(client.CreateCluster(ctx, in)), "fully enabled or fully disabled")
	in.StorageConfig = &types.StorageConfigRequest{BlockStorage: &types.BlockStorage{Enabled: new(true)}}
	in.KubernetesNetworkConfig = &types.KubernetesNetworkConfigRequest{ElasticLoadBalancing: &types.ElasticLoadBalancing{Enabled: new(true)}}
	says(t, failure(client.CreateCluster(ctx, in)), "nodePools and nodeRoleArn")
	in.ComputeConfig.NodeRoleArn = new("nodes")
	equal(t, "the pool", ok(client.CreateCluster(ctx, in)).Cluster.ComputeConfig.NodePools[0], "system")
	entry := ok(client.DescribeAccessEntry(ctx, &api.DescribeAccessEntryInput{ClusterName: in.Name, PrincipalArn: new("nodes")})).AccessEntry
	equal(t, "the type of the nodes' entry", *entry.Type, "EC2")
}

func TestFargateProfile(t *testing.T) {
	client, _ := withCluster(t)
	ctx := t.Context()
	in := &api.CreateFargateProfileInput{ClusterName: demo, FargateProfileName: new("web"), PodExecutionRoleArn: new("missing"), Subnets: []string{"a", "public"}}
	says(t, failure(client.CreateFargateProfile(ctx, in)), "selectors")
	in.Selectors = []types.FargateProfileSelector{{Namespace: new("web-*")}}
	says(t, failure(client.CreateFargateProfile(ctx, in)), "cannot be assumed")
	in.PodExecutionRoleArn = new("role")
	says(t, failure(client.CreateFargateProfile(ctx, in)), "public provided in Fargate Profile is not a private subnet")
	in.Subnets = nil
	equal(t, "the number of subnets, the cluster's", len(ok(client.CreateFargateProfile(ctx, in)).FargateProfile.Subnets), 2)

	ok(client.UpdateClusterConfig(ctx, &api.UpdateClusterConfigInput{Name: demo, DeletionProtection: new(false)}))
	says(t, failure(client.DeleteCluster(ctx, &api.DeleteClusterInput{Name: demo})), "Fargate profiles attached")
	ok(client.DeleteFargateProfile(ctx, &api.DeleteFargateProfileInput{ClusterName: demo, FargateProfileName: in.FargateProfileName}))
	says(t, failure(client.DeleteCluster(ctx, &api.DeleteClusterInput{Name: demo})), "")
}

func TestCapabilities(t *testing.T) {
	client, rest := withCluster(t)
	ctx := t.Context()
	create := func(name, role string, kind types.CapabilityType) error {
		return failure(client.CreateCapability(ctx, &api.CreateCapabilityInput{ClusterName: demo, CapabilityName: &name, Type: kind, RoleArn: &role, DeletePropagationPolicy: "RETAIN"}))
	}
	says(t, create("one", "missing", "KRO"), "cannot be assumed")
	says(t, create("one", "role", "KRO"), "")
	says(t, create("two", "role", "KRO"), "already has")
	says(t, create("two", "role", "ARGOCD"), "Identity Center")
	equal(t, "the number listed", len(ok(client.ListCapabilities(ctx, &api.ListCapabilitiesInput{ClusterName: demo})).Capabilities), 1)
	equal(t, "the number not judged", len(rest.ledger.Entries()), 1)
}

func TestIdentityProvider(t *testing.T) {
	client, _ := withCluster(t)
	ctx, which := t.Context(), &types.IdentityProviderConfig{Name: new("staff"), Type: new("oidc")}
	describe := &api.DescribeIdentityProviderConfigInput{ClusterName: demo, IdentityProviderConfig: which}
	ok(client.AssociateIdentityProviderConfig(ctx, &api.AssociateIdentityProviderConfigInput{ClusterName: demo, Oidc: &types.OidcIdentityProviderConfigRequest{
		IdentityProviderConfigName: which.Name, IssuerUrl: new("https://staff.invalid"), ClientId: new("kubernetes"),
	}}))
	equal(t, "the client", *ok(client.DescribeIdentityProviderConfig(ctx, describe)).IdentityProviderConfig.Oidc.ClientId, "kubernetes")
	ok(client.DisassociateIdentityProviderConfig(ctx, &api.DisassociateIdentityProviderConfigInput{ClusterName: demo, IdentityProviderConfig: which}))
	equal(t, "a later describe", code(client.DescribeIdentityProviderConfig(ctx, describe)), "ResourceNotFoundException")
}

func TestAnOperationThatItLacksIsALimitation(t *testing.T) {
	client, _ := withCluster(t)
	equal(t, "the code", code(client.StartInsightsRefresh(t.Context(), &api.StartInsightsRefreshInput{ClusterName: demo})), limitation.Code)
}
