package constructs_test

import (
	"errors"
	"strings"
	"testing"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/stacks"
	"github.com/drydock/drydock/test/synth"
)

func ExampleApplyLandingZone() {
	stack := newStack()
	if err := drydock.ApplyLandingZone(stack, drydock.LandingZoneOptions{
		Iam: drydock.IamOptions{PermissionsBoundary: "arn:aws:iam::123456789012:policy/workloads", Path: "/platform/", NamePrefix: "plat-"},
	}); err != nil {
		panic(err)
	}
	nodes := must(drydock.NewManagedNodes(stack, "general", drydock.ManagedNodesProps{
		Cluster: cluster, Vpc: vpc, NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7i.large"}, Min: 2},
	}))
	nodes.Role.AddOverride(new("max_session_duration"), 7200)
	show(nodes.Role, "name_prefix", "path", "permissions_boundary", "max_session_duration")
	// Output:
	// aws_iam_role.name_prefix = "plat-demo-general-"
	// aws_iam_role.path = "/platform/"
	// aws_iam_role.permissions_boundary = "arn:aws:iam::123456789012:policy/workloads"
	// aws_iam_role.max_session_duration = 7200
}

func newIdentity(scope cdk.Construct, id string) error {
	_, err := drydock.NewWorkloadIdentity(scope, id, drydock.WorkloadIdentityProps{
		Cluster: cluster, WorkloadIdentityOptions: drydock.WorkloadIdentityOptions{Existing: true},
	})
	return err
}

func TestTheNearestLandingZoneWins(t *testing.T) {
	apply := func(scope cdk.Construct, iam drydock.IamOptions, ignored ...string) error {
		return drydock.ApplyLandingZone(scope, drydock.LandingZoneOptions{Iam: iam, IgnoreTags: drydock.IgnoreTagsOptions{Keys: ignored}})
	}
	for want, ofStack := range map[string][]string{`["app"]`: nil, `["stack"]`: {"stack"}} {
		stack := synth.Constructs(t, func(stack cdktf.TerraformStack) error {
			team := cdk.NewConstruct(stack, new("team"))
			_, err := stacks.NewAwsProvider(stack, "aws", stacks.AwsProviderProps{})
			return errors.Join(err,
				apply(team, drydock.IamOptions{NamePrefix: "team-"}),
				apply(stack, drydock.IamOptions{NamePrefix: "stack-"}, ofStack...),
				apply(cdktf.App_Of(stack), drydock.IamOptions{NamePrefix: "app-", Path: "/app/"}, "app"),
				newIdentity(team, "inner"), newIdentity(stack, "outer"),
			)
		}).Stack("stack")
		stack.Expect("aws_iam_role.team_inner*", map[string]string{"name_prefix": "team-demo-inner-", "path": "/app/"})
		stack.Expect("aws_iam_role.outer*", map[string]string{"name_prefix": "stack-demo-outer-", "path": "/app/"})
		if got := stack.At("provider", "aws", "0", "ignore_tags", "0", "keys").JSON(); got != want {
			t.Errorf("the provider ignores %s, want %s", got, want)
		}
	}
}

func TestALandingZoneIsNeverWithoutEffect(t *testing.T) {
	stack := cdktf.NewTerraformStack(cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())}), new("stack"))
	synth.Must(t, newIdentity(stack, "early"))
	team, path := cdk.NewConstruct(stack, new("team")), drydock.LandingZoneOptions{Iam: drydock.IamOptions{Path: "/a/"}}
	for want, err := range map[string]error{
		"stack/early was made without it": drydock.ApplyLandingZone(cdktf.App_Of(stack), path),
		"apply it to the stack": drydock.ApplyLandingZone(team,
			drydock.LandingZoneOptions{IgnoreTags: drydock.IgnoreTagsOptions{Keys: []string{"a"}}}),
		"the scope is nil": drydock.ApplyLandingZone(nil, path),
		"iam.path":         drydock.ApplyLandingZone(team, drydock.LandingZoneOptions{Iam: drydock.IamOptions{Path: "a"}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q in it", err, want)
		}
	}
	synth.Must(t, drydock.ApplyLandingZone(team, path)) // nothing in this scope precedes it
}

func TestEveryConstructExposesItsRole(t *testing.T) {
	stack := newStack()
	eks := must(drydock.NewEksCluster(stack, "eks", drydock.EksClusterProps{
		Name: "demo", Region: "us-west-2", Vpc: vpc, EksClusterOptions: drydock.EksClusterOptions{Version: "1.36"},
		Addons: drydock.ClusterAddonOptions{VpcCni: drydock.VpcCniOptions{Binding: drydock.PodIdentity}},
	}))
	network := must(drydock.NewNetwork(stack, "network", drydock.NetworkProps{
		Name: "demo", Region: "us-west-2", NetworkOptions: drydock.NetworkOptions{Zones: vpc.Zones, FlowLogs: &drydock.FlowLogOptions{}},
	}))
	for want, role := range map[string]cdktf.TerraformResource{
		"eks": eks.Role, "eks/vpc-cni": eks.CniRole, "network/flow-logs": network.FlowLogsRole,
		"ebs":        must(drydock.NewEbsCsi(stack, "ebs", drydock.EbsCsiProps{Cluster: cluster})).Role,
		"efs":        must(drydock.NewEksAddon(stack, "efs", drydock.EksAddonProps{Name: "aws-efs-csi-driver", Cluster: cluster})).Role,
		"autoscaler": must(drydock.NewClusterAutoscaler(stack, "autoscaler", drydock.ClusterAutoscalerProps{Cluster: cluster})).Role,
	} {
		if role == nil || *role.Node().Path() != "stack/"+want+"/role" {
			t.Errorf("the role of %s is %v", want, role)
		}
	}
	if role := must(drydock.NewEksAddon(stack, "coredns", drydock.EksAddonProps{Cluster: cluster})).Role; role != nil {
		t.Errorf("coredns has the role %v", role)
	}
}
