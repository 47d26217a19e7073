package readback

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/sys/process"
)

func (r *reader) clusterOptions() constructs.EksClusterOptions {
	return r.Platform.Resolve().Cluster.WithDefaults(r.Platform.Resolve().Vpc)
}

func (r *reader) controlPlane(ctx context.Context) error {
	want := r.clusterOptions()
	out, err := r.AWS.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &r.Platform.Name})
	if err != nil {
		return err
	}
	cluster, vpc := out.Cluster, out.Cluster.ResourcesVpcConfig
	same(r, "the version", aws.ToString(cluster.Version), want.Version)
	same(r, "deletion protection", aws.ToBool(cluster.DeletionProtection), *want.Protect)
	same(r, "the use of aws-auth", cluster.AccessConfig.AuthenticationMode != types.AuthenticationModeApi, want.NodeAuth == constructs.NodeAuthAwsAuth)
	same(r, "the private endpoint", vpc.EndpointPrivateAccess, true)
	same(r, "the public endpoint", vpc.EndpointPublicAccess, len(want.PublicAccessCidrs) > 0)
	if vpc.EndpointPublicAccess {
		sameSet(r, "the public ranges", vpc.PublicAccessCidrs, want.PublicAccessCidrs)
	}
	if want.ServiceCidr != "" {
		same(r, "the service range", aws.ToString(cluster.KubernetesNetworkConfig.ServiceIpv4Cidr), want.ServiceCidr)
	}
	includes(r, "the tags", cluster.Tags, overlaid(r.Platform.Tags, want.Tags))
	same(r, "zonal shift", cluster.ZonalShiftConfig != nil && aws.ToBool(cluster.ZonalShiftConfig.Enabled), aws.ToBool(want.ZonalShift))
	r.hasGroups(vpc.SecurityGroupIds, want.SecurityGroupIDs)
	r.expect(slices.ContainsFunc(cluster.EncryptionConfig, func(e types.EncryptionConfig) bool {
		return e.Provider != nil && aws.ToString(e.Provider.KeyArn) != "" && (want.KmsKeyArn == "" || *e.Provider.KeyArn == want.KmsKeyArn)
	}), "secrets are not encrypted with the key")
	return errors.Join(
		r.placement(ctx, vpc.SubnetIds, want.Subnets, want.Zones),
		r.admits(ctx, vpc.SecurityGroupIds, want.AllowFrom),
		r.clusterLogs(ctx, cluster),
		r.oidcProvider(ctx, cluster),
	)
}

func (r *reader) clusterLogs(ctx context.Context, cluster *types.Cluster) error {
	var enabled []string
	for _, setup := range cluster.Logging.ClusterLogging {
		if aws.ToBool(setup.Enabled) {
			for _, name := range setup.Types {
				enabled = append(enabled, string(name))
			}
		}
	}
	sameSet(r, "the log types", enabled, r.clusterOptions().LogTypes)
	name := "/aws/eks/" + r.Platform.Name + "/cluster"
	groups, err := r.AWS.Logs.DescribeLogGroups(ctx, &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: &name})
	if err != nil {
		return err
	}
	group, err := only(groups.LogGroups, "log group "+name)
	if err == nil {
		same(r, "the logs' retention", int(aws.ToInt32(group.RetentionInDays)), r.clusterOptions().LogRetentionDays)
	}
	return err
}

func (r *reader) oidcProvider(ctx context.Context, cluster *types.Cluster) error {
	providers, err := r.AWS.IAM.ListOpenIDConnectProviders(ctx, &iam.ListOpenIDConnectProvidersInput{})
	if err != nil {
		return err
	}
	issuer := strings.TrimPrefix(aws.ToString(cluster.Identity.Oidc.Issuer), "https://")
	same(r, "having an OIDC provider", slices.ContainsFunc(providers.OpenIDConnectProviderList, func(p iamtypes.OpenIDConnectProviderListEntry) bool {
		return strings.HasSuffix(aws.ToString(p.Arn), issuer)
	}), r.clusterOptions().Irsa)
	return nil
}

func (r *reader) access(ctx context.Context) error {
	wanted := slices.SortedFunc(maps.Values(r.clusterOptions().Access), func(a, b constructs.AccessOptions) int {
		return cmp.Compare(a.Principal, b.Principal)
	})
	if !slices.ContainsFunc(wanted, constructs.AccessOptions.AdministersCluster) && !r.livedIn() { // whose first deployer is not known
		wanted = append(wanted, constructs.AccessOptions{Principal: cmp.Or(r.Platform.AssumeRole, r.Stage.Principal()), Policy: constructs.AccessClusterAdmin})
	}
	for _, want := range wanted {
		if err := r.accessEntry(ctx, want); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) accessEntry(ctx context.Context, want constructs.AccessOptions) error {
	api, cluster := r.AWS.EKS, &r.Platform.Name
	entry, err := api.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: cluster, PrincipalArn: &want.Principal})
	if err != nil {
		return err
	}
	kind := cmp.Or(want.Type, constructs.AccessStandard)
	same(r, "the type of "+want.Principal, aws.ToString(entry.AccessEntry.Type), string(kind))
	if kind == constructs.AccessStandard {
		sameSet(r, "the groups of "+want.Principal, entry.AccessEntry.KubernetesGroups, want.Groups)
	}
	out, err := api.ListAssociatedAccessPolicies(ctx, &eks.ListAssociatedAccessPoliciesInput{ClusterName: cluster, PrincipalArn: &want.Principal})
	if err != nil {
		return err
	}
	scopes := want.Scopes()
	var held []string
	for _, policy := range out.AssociatedAccessPolicies {
		name := path.Base(aws.ToString(policy.PolicyArn))
		held = append(held, name)
		sameSet(r, "the namespaces of "+want.Principal, policy.AccessScope.Namespaces, scopes[name].Namespaces)
	}
	sameSet(r, "the policies of "+want.Principal, held, slices.Collect(maps.Keys(scopes)))
	return nil
}

// kubeconfig uses the file as a user would: through kubectl and `aws eks get-token`.
func (r *reader) kubeconfig(ctx context.Context) error {
	if r.livedIn() {
		return nil
	}
	info, err := os.Stat(r.Kubeconfig)
	if err != nil {
		return err
	}
	same(r, "the file's mode", info.Mode().Perm(), 0o600)
	whoami := func(args ...string) (string, error) {
		var output strings.Builder
		cmd := exec.Command(r.Stage.Tools.Path("kubectl"), append([]string{"--kubeconfig", r.Kubeconfig, "auth", "whoami"}, args...)...)
		cmd.Env, cmd.Stdout, cmd.Stderr = r.Stage.Env, &output, &output
		err := process.Run(ctx, cmd)
		return strings.TrimSpace(output.String()), err
	}
	answer, err := whoami()
	r.expect(err == nil, "kubectl is not admitted: %s", answer)
	r.expect(strings.Contains(answer, "system:masters"), "kubectl is not an administrator: %s", answer)
	answer, _ = whoami("--token", "made-up")
	r.expect(strings.Contains(answer, "Unauthorized"), "a made-up token is not refused: %s", answer)
	return nil
}
