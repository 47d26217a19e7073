package eks_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	api "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/smithy-go"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// account has every role but "missing", and puts each subnet in a zone of its own.
type account struct {
	groups         map[string]eks.Scaling
	securityGroups int
	// build ends the newest release, and replacements holds whether each launched first.
	build        string
	replacements []bool
	ledger       unjudged.Ledger
}

func (*account) CheckRole(_ context.Context, arn string) error {
	if arn == "missing" {
		return errors.New("no such role")
	}
	return nil
}

func (a *account) CheckPrincipal(ctx context.Context, arn string) error { return a.CheckRole(ctx, arn) }

func (a *account) NewestRelease(_, kubernetes string) string { return kubernetes + ".0-2026" + a.build }

func (a *account) ReplaceInstances(_ context.Context, _ string, launchFirst bool) error {
	a.replacements = append(a.replacements, launchFirst)
	return nil
}

func (a *account) CheckServiceRole(ctx context.Context, arn, _ string, _ ...string) error {
	return a.CheckRole(ctx, arn)
}

func (*account) PublicSubnets(context.Context, string) ([]string, error) {
	return []string{"public"}, nil
}

func (*account) Network(_ context.Context, subnets []string) (eks.Network, error) {
	return eks.Network{VPCID: "vpc-1", CIDR: netip.MustParsePrefix("10.0.0.0/24"), Zones: subnets}, nil
}

// Template has an image in every version but "plain".
func (*account) Template(_ context.Context, ref eks.LaunchTemplate) (eks.Template, error) {
	if ref.Version == "plain" {
		return eks.Template{LaunchTemplate: ref}, nil
	}
	return eks.Template{LaunchTemplate: ref, ImageID: "ami-own"}, nil
}

func (*account) Occupy(string, ...string) {}

func (*account) Release(string) {}

func (a *account) CreateSecurityGroup(context.Context, string, string) (string, error) {
	a.securityGroups++
	return "sg-1", nil
}

func (a *account) DeleteSecurityGroup(context.Context, string) error {
	a.securityGroups--
	return nil
}

func (a *account) CreateGroup(ctx context.Context, group eks.Group) error {
	return a.ResizeGroup(ctx, group.Name, group.Scaling)
}

func (*account) SetSecurityGroups(context.Context, string, []string) error { return nil }

func (a *account) ResizeGroup(_ context.Context, name string, scaling eks.Scaling) error {
	a.groups[name] = scaling
	return nil
}

func (a *account) DeleteGroup(_ context.Context, name string) error {
	delete(a.groups, name)
	return nil
}

// friendly is a data plane on which everything works.
type friendly struct{}

func (friendly) Launch(context.Context, string) error            { return nil }
func (friendly) SyncNodes(context.Context) error                 { return nil }
func (friendly) Install(context.Context, string, string) error   { return nil }
func (friendly) Enable(context.Context, string, string) error    { return nil }
func (friendly) Uninstall(context.Context, string, string) error { return nil }

func oneServer(context.Context, string, string) (eks.APIServer, error) {
	return eks.APIServer{URL: "https://127.0.0.1:6443", CA: []byte("ca")}, nil
}

var demo = new("demo")

func clusterInput(role string, subnets ...string) *api.CreateClusterInput {
	return &api.CreateClusterInput{
		Name: demo, Version: new("1.35"), RoleArn: &role, DeletionProtection: new(true),
		ResourcesVpcConfig: &types.VpcConfigRequest{SubnetIds: subnets},
		AccessConfig:       &types.CreateAccessConfigRequest{AuthenticationMode: types.AuthenticationModeApi},
	}
}

// withCluster returns the SDK's client, so that the shapes of replies are tested too.
func withCluster(t *testing.T) (*api.Client, *account) {
	rest := &account{groups: map[string]eks.Scaling{}}
	service := eks.New(awsclient.Place{Account: "111122223333", Region: "cn-north-1"}, oneServer, rest, &rest.ledger)
	service.Attach(friendly{})
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	client := awsclient.Local(server.URL, "cn-north-1").EKS
	equal(t, "a missing role", code(client.CreateCluster(t.Context(), clusterInput("missing", "a", "b"))), "InvalidParameterException")
	equal(t, "one zone", code(client.CreateCluster(t.Context(), clusterInput("role", "a"))), "InvalidParameterException")
	ok(client.CreateCluster(t.Context(), clusterInput("role", "a", "b")))
	return client, rest
}

// ok fails by panic, so that it can wrap a call.
func ok[T any](out T, err error) T {
	if err != nil {
		panic(err)
	}
	return out
}

func code[T any](_ T, err error) string {
	if refusal, refused := errors.AsType[smithy.APIError](err); refused {
		return refusal.ErrorCode()
	}
	return ""
}

// says checks that an error has a text or, with none, that there is no error.
func says(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("the error is %v; want %q", err, text)
	}
}

func failure[T any](_ T, err error) error { return err }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

func TestCluster(t *testing.T) {
	client, rest := withCluster(t)
	ctx, describe, remove := t.Context(), &api.DescribeClusterInput{Name: demo}, &api.DeleteClusterInput{Name: demo}
	cluster := ok(client.DescribeCluster(ctx, describe)).Cluster
	equal(t, "the ARN", *cluster.Arn, "arn:aws-cn:eks:cn-north-1:111122223333:cluster/demo")
	equal(t, "the endpoint", *cluster.Endpoint, "https://127.0.0.1:6443")
	equal(t, "the authority", *cluster.CertificateAuthority.Data, "Y2E=")
	equal(t, "the service range", *cluster.KubernetesNetworkConfig.ServiceIpv4Cidr, "172.20.0.0/16")

	ok(client.TagResource(ctx, &api.TagResourceInput{ResourceArn: cluster.Arn, Tags: map[string]string{"a": "1", "b": "2"}}))
	ok(client.UntagResource(ctx, &api.UntagResourceInput{ResourceArn: cluster.Arn, TagKeys: []string{"a"}}))
	equal(t, "the number of tags", len(ok(client.DescribeCluster(ctx, describe)).Cluster.Tags), 1)

	equal(t, "skipping a version", code(client.UpdateClusterVersion(ctx, &api.UpdateClusterVersionInput{Name: demo, Version: new("1.37")})), "InvalidParameterException")
	update := ok(client.UpdateClusterVersion(ctx, &api.UpdateClusterVersionInput{Name: demo, Version: new("1.36")})).Update
	equal(t, "the update", ok(client.DescribeUpdate(ctx, &api.DescribeUpdateInput{Name: demo, UpdateId: update.Id})).Update.Status, types.UpdateStatusSuccessful)

	equal(t, "a protected delete", code(client.DeleteCluster(ctx, remove)), "InvalidRequestException")
	ok(client.UpdateClusterConfig(ctx, &api.UpdateClusterConfigInput{Name: demo, DeletionProtection: new(false)}))
	ok(client.DeleteCluster(ctx, remove))
	equal(t, "a later describe", code(client.DescribeCluster(ctx, describe)), "ResourceNotFoundException")
	equal(t, "the number of security groups", rest.securityGroups, 0)
}

func TestNodeGroup(t *testing.T) {
	client, rest := withCluster(t)
	ctx, name := t.Context(), new("general")
	create := &api.CreateNodegroupInput{
		ClusterName: demo, NodegroupName: name, NodeRole: new("role"), Subnets: []string{"a"}, Version: new("1.35"),
		LaunchTemplate: &types.LaunchTemplateSpecification{Id: new("lt-1")},
		ScalingConfig:  &types.NodegroupScalingConfig{MinSize: new(int32(1)), MaxSize: new(int32(3)), DesiredSize: new(int32(1))},
	}
	equal(t, "a version with a custom image", code(client.CreateNodegroup(ctx, create)), "InvalidParameterException")
	create.Version = nil
	scalingGroup := *ok(client.CreateNodegroup(ctx, create)).Nodegroup.Resources.AutoScalingGroups[0].Name

	ok(client.UpdateNodegroupConfig(ctx, &api.UpdateNodegroupConfigInput{ClusterName: demo, NodegroupName: name, ScalingConfig: &types.NodegroupScalingConfig{DesiredSize: new(int32(2))}}))
	equal(t, "the desired size", *rest.groups[scalingGroup].Desired, 2)
	equal(t, "the largest size", *rest.groups[scalingGroup].Max, 3)

	ok(client.UpdateClusterConfig(ctx, &api.UpdateClusterConfigInput{Name: demo, DeletionProtection: new(false)}))
	equal(t, "deleting the cluster first", code(client.DeleteCluster(ctx, &api.DeleteClusterInput{Name: demo})), "ResourceInUseException")
	ok(client.DeleteNodegroup(ctx, &api.DeleteNodegroupInput{ClusterName: demo, NodegroupName: name}))
	equal(t, "the number of Auto Scaling groups", len(rest.groups), 0)
}

func TestAccessEntries(t *testing.T) {
	client, _ := withCluster(t)
	ctx, principal, policy := t.Context(), new("arn:aws:iam::1:role/path/name"), new("arn:aws:eks::aws:cluster-access-policy/View")
	create := &api.CreateAccessEntryInput{ClusterName: demo, PrincipalArn: principal}
	list := &api.ListAssociatedAccessPoliciesInput{ClusterName: demo, PrincipalArn: principal}
	ok(client.CreateAccessEntry(ctx, create))
	equal(t, "a second entry", code(client.CreateAccessEntry(ctx, create)), "ResourceInUseException")
	ok(client.AssociateAccessPolicy(ctx, &api.AssociateAccessPolicyInput{ClusterName: demo, PrincipalArn: principal, PolicyArn: policy, AccessScope: &types.AccessScope{Type: "cluster"}}))
	equal(t, "the policy", *ok(client.ListAssociatedAccessPolicies(ctx, list)).AssociatedAccessPolicies[0].PolicyArn, *policy)
	ok(client.DeleteAccessEntry(ctx, &api.DeleteAccessEntryInput{ClusterName: demo, PrincipalArn: principal}))
	equal(t, "a later list", code(client.ListAssociatedAccessPolicies(ctx, list)), "ResourceNotFoundException")
}

func TestAnAddonOwnsItsAssociation(t *testing.T) {
	client, _ := withCluster(t)
	ctx, name := t.Context(), new("aws-ebs-csi-driver")
	ok(client.CreateAddon(ctx, &api.CreateAddonInput{
		ClusterName: demo, AddonName: name,
		PodIdentityAssociations: []types.AddonPodIdentityAssociations{{RoleArn: new("role"), ServiceAccount: new("driver")}},
	}))
	own := &api.CreatePodIdentityAssociationInput{ClusterName: demo, Namespace: new("kube-system"), ServiceAccount: new("driver"), RoleArn: new("role")}
	equal(t, "a second association", code(client.CreatePodIdentityAssociation(ctx, own)), "ResourceInUseException")
	ok(client.DeleteAddon(ctx, &api.DeleteAddonInput{ClusterName: demo, AddonName: name}))
	equal(t, "one after the add-on has gone", code(client.CreatePodIdentityAssociation(ctx, own)), "")
}
