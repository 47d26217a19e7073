//go:build rehearsal

package rehearsal_test

import (
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func (a *account) sweep(p *plot, cluster string, flags ...string) *exec.Cmd {
	return a.command(binary, append([]string{"sweep", "--cluster", cluster, "--vpc", p.vpc}, flags...)...)
}

func same(t *testing.T, what string, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestSweepByHand(t *testing.T) {
	t.Parallel()
	a, ctx := newAccount(t, ""), t.Context()
	p, elsewhere := newPlot(ctx, a.AWS), newPlot(ctx, a.AWS)
	elsewhere.leak("elsewhere", "demo", elsewhere.group("nodes", "kubernetes.io/cluster/demo=owned"))
	p.leak("longer", "demo-2", p.group("longer-nodes", "kubernetes.io/cluster/demo-2=owned"))
	volume := *answered(p.EC2.CreateVolume(ctx, &ec2.CreateVolumeInput{
		AvailabilityZone: new("us-west-2a"), Size: new(int32(8)), TagSpecifications: tagged("volume", "kubernetes.io/cluster/demo=owned"),
	})).VolumeId
	snapshot := *answered(p.EC2.CreateSnapshot(ctx, &ec2.CreateSnapshotInput{VolumeId: &volume, TagSpecifications: tagged("snapshot", "ebs.csi.aws.com/cluster-name=demo")})).SnapshotId
	nodes, database := p.group("nodes", "kubernetes.io/cluster/demo=owned", "drydock:cluster=demo"), p.group("database")
	others := p.sweepable()
	p.bareCluster("demo")
	p.leak("demo", "demo", nodes)
	all := p.sweepable()

	contains(t, fails(t, a.sweep(p, "demo", "--yes")), "cluster demo exists")
	contains(t, fails(t, a.sweep(p, "demo")), "cluster demo exists")
	same(t, "while the cluster lives", all, p.sweepable())
	answered(p.EKS.DeleteCluster(ctx, &eks.DeleteClusterInput{Name: new("demo")}))
	held := p.group("held", "elbv2.k8s.aws/cluster=demo")
	p.admit(database, held, 5432)
	protection := &elbv2.ModifyLoadBalancerAttributesInput{
		LoadBalancerArn: answered(p.ELBv2.DescribeLoadBalancers(ctx, &elbv2.DescribeLoadBalancersInput{Names: []string{"demo-network"}})).LoadBalancers[0].LoadBalancerArn,
		Attributes:      []elbv2types.LoadBalancerAttribute{{Key: new("deletion_protection.enabled"), Value: new("true")}},
	}
	answered(p.ELBv2.ModifyLoadBalancerAttributes(ctx, protection))
	all = p.sweepable()

	contains(t, fails(t, a.sweep(p, "demo", "--yes", "--account", "999999999999")), "for account 123456789012, not 999999999999")
	contains(t, fails(t, a.sweep(p, "demo*", "--yes")), "--cluster", "is not a valid name")
	contains(t, fails(t, a.sweep(&plot{vpc: "vpc-0123456789abcdef0"}, "demo", "--yes")), "there is no VPC")
	listed := succeeds(t, a.sweep(p, "demo"))
	t.Log(listed)
	contains(t, listed, "classic load balancer demo-classic", "application load balancer demo-application", "target group demo-targets", "aws-K8S-i-demo",
		"longer-classic (owner: cluster demo-2)", "volume "+volume, "snapshot "+snapshot)
	same(t, "after refusals and a listing", all, p.sweepable())

	contains(t, fails(t, a.sweep(p, "demo", "--yes")), "demo-network (it has deletion protection", "a rule of "+database+" refers to it")
	same(t, "what is held", []string{"balancer demo-network", "group held " + held, "rule " + database + " " + held}, without(p.sweepable(), others))

	protection.Attributes[0].Value = new("false")
	answered(p.ELBv2.ModifyLoadBalancerAttributes(ctx, protection))
	answered(p.EC2.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &database, IpPermissions: between(5432, held)}))
	contains(t, succeeds(t, a.sweep(p, "demo", "--yes", "--account", "123456789012")), "2 deleted")
	same(t, "after the sweep", others, p.sweepable())
	contains(t, succeeds(t, a.sweep(p, "demo")), "left nothing", "snapshot "+snapshot)
}

func TestSweepSurvivesThrottlingPagesAndInterruption(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "")
	p := newPlot(t.Context(), a.AWS)
	p.leak("longer", "demo-2", p.group("longer-nodes", "kubernetes.io/cluster/demo-2=owned"))
	others := p.sweepable()
	nodes := p.group("nodes", "kubernetes.io/cluster/demo=owned")
	p.leak("one", "demo", nodes)
	p.leak("two", "demo", nodes)

	var interrupted atomic.Bool
	reached, release := make(chan struct{}), make(chan struct{})
	busy := newBusyAccount(t, a, func(r *http.Request) {
		if r.Form.Get("Action") == "DeleteNetworkInterface" && interrupted.CompareAndSwap(false, true) {
			close(reached)
			<-release
		}
	})
	first := start(t, a.sweep(p, "demo", "--yes"))
	first.until("Deleted target group two-targets")
	<-reached
	must(t, first.cmd.Process.Signal(os.Interrupt))
	status := first.wait()
	close(release)
	if left := without(p.sweepable(), others); status != 130 || !slices.ContainsFunc(left, func(item string) bool { return strings.HasPrefix(item, "group ") }) {
		t.Errorf("the interrupted sweep ended with %d, and left %v", status, left)
	}

	contains(t, succeeds(t, a.sweep(p, "demo", "--yes")), "Swept "+p.vpc)
	same(t, "after the sweep", others, p.sweepable())
	busy.requireSeen("DescribeLoadBalancers 2012-06-01", "DescribeLoadBalancers 2015-12-01", "DescribeTargetGroups 2015-12-01",
		"DescribeNetworkInterfaces 2016-11-15", "DescribeSecurityGroups 2016-11-15")
}
