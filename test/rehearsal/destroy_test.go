//go:build rehearsal

package rehearsal_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// leaky is testdata/leaky.yaml in a rehearsal.
type leaky struct {
	*rehearsal.Session
	t   *testing.T
	ctx context.Context
}

func (l leaky) stack(name string) app.Stack {
	return l.Driver.Stacks[slices.IndexFunc(l.Driver.Stacks, func(stack app.Stack) bool { return stack.Name == name })]
}

func (l leaky) output(stack, name string) (value string) {
	must(l.t, json.Unmarshal(answered(l.Driver.Outputs(l.ctx, l.stack(stack)))[name], &value))
	return value
}

func (l leaky) run(dir, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, l.Stage.Env
	return succeeds(l.t, cmd)
}

// releaseBalancer is the controller: once the destroy says that it waits, it lets the chart's Service go.
func (l leaky) releaseBalancer(ctx context.Context) (waited bool) {
	for ctx.Err() == nil {
		time.Sleep(200 * time.Millisecond)
		for _, log := range answered(filepath.Glob(l.Stage.LogFile("*-destroy-addons"))) {
			if !strings.Contains(string(answered(os.ReadFile(log))), "Waiting for the load balancers of services default/front") {
				continue
			}
			api := l.Stage.Kubernetes.CoreV1()
			releases := answered(api.Secrets("kube-system").List(l.ctx, metav1.ListOptions{LabelSelector: "name=aws-load-balancer-controller,status=deployed"}))
			answered(api.Services("default").Patch(l.ctx, "front", types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{}))
			return len(releases.Items) == 1
		}
	}
	return false
}

func TestDestroyFinishesOnlyWithTheSweep(t *testing.T) {
	t.Parallel()
	session, _, ctx := openSession(t, "testdata/leaky.yaml", rehearsal.Options{Out: t.Output()})
	l, driver, services := leaky{session, t, ctx}, session.Driver, session.Stage.Kubernetes.CoreV1().Services("default")
	baseline := answered(readback.TakeInventory(ctx, l.Stage))
	p := &plot{Clients: l.Stage.AWS, ctx: ctx}
	empty := p.sweepable()
	must(t, l.Synth(ctx))
	must(t, driver.Deploy(ctx, stackgraph.Network))
	must(t, driver.Deploy(ctx, stackgraph.Cluster))

	p.vpc = l.output(stackgraph.Network, "vpc_id")
	p.subnets = answered(p.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: new("demo")})).Cluster.ResourcesVpcConfig.SubnetIds
	leaks := p.adds(func() { p.leak("demo", "demo", l.output(stackgraph.Cluster, "node_security_group_id")) })
	neighbours := p.adds(func() {
		p.bareCluster("demo-2")
		p.leak("longer", "demo-2", p.group("longer-nodes", "kubernetes.io/cluster/demo-2=owned"))
	})

	// Replacing the hook on a live cluster deletes nothing.
	cluster := l.stack(stackgraph.Cluster).Dir
	hook := regexp.MustCompile(`terraform_data\.eks_sweep_\w+`).FindString(string(answered(os.ReadFile(filepath.Join(cluster, "cdk.tf.json")))))
	contains(t, l.run(cluster, l.Stage.Engine, "apply", "-auto-approve", "-no-color", "-replace", hook), "Not sweeping, as cluster demo exists")
	same(t, "lost while the cluster lives", nil, without(leaks, p.sweepable()))

	// With a program that does nothing in the sweep's place, the destroy fails.
	driver.Engine.Env = append(slices.Clone(l.Stage.Env), "DRYDOCK_BIN="+answered(exec.LookPath("true")))
	_, err := driver.Destroy(ctx, "")
	if err == nil {
		t.Fatal("the leaks did not stop the destroy")
	}
	contains(t, err.Error(), "DependencyViolation", "aws-K8S-i-demo")

	driver.Engine.Env = l.Stage.Env
	must(t, driver.Deploy(ctx, ""))
	answered(services.Create(ctx, &core.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "theirs"}, Spec: core.ServiceSpec{Type: core.ServiceTypeLoadBalancer, Ports: []core.ServicePort{{Port: 80}}},
	}, metav1.CreateOptions{}))
	run := driver.Run
	driver.Run = func(ctx context.Context, step deploy.Step, cmd *exec.Cmd) error {
		switch step.Stack {
		case stackgraph.Addons:
			during, stop := context.WithCancel(ctx)
			waited := make(chan bool)
			go func() { waited <- l.releaseBalancer(during) }()
			defer func() {
				if stop(); !<-waited {
					t.Error("the destroy did not wait for the load balancer while its controller was there")
				}
				if err := services.Delete(ctx, "theirs", metav1.DeleteOptions{}); err != nil {
					t.Errorf("someone else's Service did not outlive the addons stack: %v", err)
				}
			}()
		case stackgraph.Network:
			same(t, "what the neighbour lost", nil, without(neighbours, p.sweepable()))
			// No VPC can go while a cluster is in it, so the neighbour now leaves by itself.
			answered(p.EKS.DeleteCluster(ctx, &eks.DeleteClusterInput{Name: new("demo-2")}))
			answered(p.IAM.DetachRolePolicy(ctx, &iam.DetachRolePolicyInput{RoleName: new("demo-2-cluster"), PolicyArn: new("arn:aws:iam::aws:policy/AmazonEKSClusterPolicy")}))
			answered(p.IAM.DeleteRole(ctx, &iam.DeleteRoleInput{RoleName: new("demo-2-cluster")}))
			l.run(root, binary, "sweep", "--cluster", "demo-2", "--vpc", p.vpc, "--yes")
		}
		return run(ctx, step, cmd)
	}
	_, err = driver.Destroy(ctx, "")
	must(t, err)
	same(t, "left in the VPC", nil, without(p.sweepable(), empty))
	if vpcs := answered(p.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: awsclient.Filter("vpc-id", p.vpc)})).Vpcs; len(vpcs) > 0 {
		t.Error("the VPC is still there")
	}
	left := slices.DeleteFunc(answered(readback.TakeInventory(ctx, l.Stage)).Since(baseline), func(item string) bool { return strings.HasPrefix(item, "node ") })
	same(t, "left in the account", nil, left)
}
