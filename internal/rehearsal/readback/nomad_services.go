package readback

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/hashicorp/nomad/api"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func nomadServiceParts(p *config.Platform) (all []part) {
	if len(p.Nomad.NodePools) > 0 {
		all = append(all, withNomad("a job in each pool", nomadReader.pools))
	}
	if len(p.Nomad.Namespaces)+len(p.Nomad.ACLPolicies) > 0 {
		all = append(all, withNomad("namespaces and ACL policies", nomadReader.definitions))
	}
	if p.Nomad.Ingress != nil {
		all = append(all, part{stackgraph.Nomad, "load balancer", (*reader).nomadBalancer}, withNomad("a request through Traefik", nomadReader.ingress))
	}
	if p.Nomad.Backups != nil {
		all = append(all, part{stackgraph.Nomad, "a snapshot in the bucket", (*reader).nomadBackups})
	}
	return all
}

const probeJob = `job "rehearsal-probe" {
  namespace = %q
  node_pool = %q
  group "probe" {
    network {
      port "http" {}
    }
    service {
      name     = "rehearsal-probe"
      provider = "nomad"
      port     = "http"
      address  = "${meta.rehearsal_address}"
      tags     = [%q, "traefik.enable=true", "traefik.http.routers.rehearsal-probe.rule=Host(` + "`probe.invalid`" + `)"]
    }
    task "probe" {
      driver = "docker"
      config {
        image = %q
      }
    }
  }
}`

// withProbe runs a web service in a pool for as long as it takes to use it.
func (n nomadReader) withProbe(ctx context.Context, namespace, pool string, use func(*api.Node) error) error {
	jobs, write := n.nomad.Jobs(), (&api.WriteOptions{Namespace: namespace}).WithContext(ctx)
	job, err := jobs.ParseHCL(fmt.Sprintf(probeJob, namespace, pool, nomadhost.ProbeTag, nomadhost.ProbeImage), true)
	if err != nil {
		return err
	}
	job.ID = new(*job.ID + "-" + strings.ToLower(rand.Text()[:8])) // so that no earlier allocation is taken for its own
	if _, _, err := jobs.Register(job, write); err != nil {
		return err
	}
	var node *api.Node
	err = wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		allocations, _, err := jobs.Allocations(*job.ID, false, query(ctx, namespace))
		for _, allocation := range allocations {
			if allocation.ClientStatus == api.AllocClientStatusRunning {
				node, _, err = n.nomad.Nodes().Info(allocation.NodeID, query(ctx, namespace))
			}
		}
		return node != nil, err
	})
	if err != nil {
		err = fmt.Errorf("no job runs in the pool %s: %w", pool, err)
	} else {
		err = use(node)
	}
	_, _, stopErr := jobs.Deregister(*job.ID, true, write)
	return errors.Join(err, stopErr)
}

func (n nomadReader) pools(ctx context.Context) error {
	groups, err := output[map[string]string](n.reader, "auto_scaling_group_names")
	if err != nil {
		return err
	}
	for pool, want := range n.nomadOptions().Pools() {
		if *want.Count == 0 {
			continue
		}
		err := n.withProbe(ctx, api.DefaultNamespace, pool, func(node *api.Node) error {
			out, err := n.AWS.AutoScaling.DescribeAutoScalingInstances(ctx, &autoscaling.DescribeAutoScalingInstancesInput{InstanceIds: []string{node.Name}})
			if err != nil {
				return err
			}
			instance, err := only(out.AutoScalingInstances, "the instance "+node.Name)
			same(n.reader, "the group that runs a job of the pool "+pool, aws.ToString(instance.AutoScalingGroupName), groups[keyOfPool(pool)])
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// keyOfPool is that of its entries in the stack's outputs.
func keyOfPool(pool string) string {
	if pool == nomadscript.DefaultPool {
		return "clients"
	}
	return "pool-" + pool
}

func (n nomadReader) definitions(ctx context.Context) error {
	for name, want := range n.Platform.Nomad.Namespaces {
		namespace, _, err := n.nomad.Namespaces().Info(name, query(ctx, api.DefaultNamespace))
		if err != nil {
			return err
		}
		same(n.reader, "the description of "+name, namespace.Description, want.Description)
	}
	for name, want := range n.Platform.Nomad.ACLPolicies {
		policy, _, err := n.nomad.ACLPolicies().Info(name, query(ctx, api.DefaultNamespace))
		if err != nil {
			return err
		}
		n.expect(want.File != "" || policy.Rules == want.Rules, "the policy %s has other rules", name)
		if want.Job != "" {
			n.expect(policy.JobACL != nil && policy.JobACL.Namespace+"/"+policy.JobACL.JobID == want.Job, "the policy %s is not that of %s", name, want.Job)
		}
	}
	return nil
}

func (r *reader) nomadBalancer(ctx context.Context) error {
	want := r.nomadOptions().Ingress
	names, namesErr := output[map[string]string](r, "auto_scaling_group_names")
	address, addressErr := output[string](r, "ingress_dns_name")
	if err := errors.Join(namesErr, addressErr); err != nil {
		return err
	}
	attached, err := r.AWS.AutoScaling.DescribeLoadBalancerTargetGroups(ctx, &autoscaling.DescribeLoadBalancerTargetGroupsInput{
		AutoScalingGroupName: new(names[keyOfPool(want.NodePool)]),
	})
	if err != nil {
		return err
	}
	balancers, err := awsclient.All(ctx, elbv2.NewDescribeLoadBalancersPaginator(r.AWS.ELBv2, nil),
		func(page *elbv2.DescribeLoadBalancersOutput) []elbtypes.LoadBalancer { return page.LoadBalancers })
	if err != nil {
		return err
	}
	balancer, err := only(slices.DeleteFunc(balancers, func(b elbtypes.LoadBalancer) bool { return aws.ToString(b.DNSName) != address }), "the load balancer")
	if err != nil {
		return err
	}
	same(r, "being internal", balancer.Scheme == elbtypes.LoadBalancerSchemeEnumInternal, want.Scheme == "internal")
	listeners, err := r.AWS.ELBv2.DescribeListeners(ctx, &elbv2.DescribeListenersInput{LoadBalancerArn: balancer.LoadBalancerArn})
	if err != nil {
		return err
	}
	var forwarding []string
	for _, listener := range listeners.Listeners {
		for _, group := range attached.LoadBalancerTargetGroups {
			if aws.ToString(listener.DefaultActions[0].TargetGroupArn) == aws.ToString(group.LoadBalancerTargetGroupARN) {
				forwarding = append(forwarding, string(listener.Protocol))
			}
		}
	}
	sameSet(r, "the listeners that reach the pool", forwarding, []string{map[bool]string{false: "HTTP", true: "HTTPS"}[want.CertificateArn != ""]})
	return nil
}

// ingress plays the load balancer: it asks each Traefik for its health, and for a service in the last namespace.
func (n nomadReader) ingress(ctx context.Context) error {
	options := n.nomadOptions()
	pool := options.Ingress.NodePool
	if *options.Pools()[pool].Count == 0 {
		return nil
	}
	namespace := slices.Max(append(slices.Collect(maps.Keys(options.Namespaces)), ""))
	nodes, _, err := n.nomad.Nodes().List(query(ctx, api.DefaultNamespace))
	if err != nil {
		return err
	}
	return n.withProbe(ctx, cmp.Or(namespace, api.DefaultNamespace), pool, func(serving *api.Node) error {
		for _, node := range nodes {
			if node.NodePool != pool || node.Status != api.NodeStatusReady {
				continue
			}
			if err := errors.Join(
				awaitAnswer(ctx, n.Fleet.AddressOf(node.Name), nomadscript.IngressPingPort, "/ping", "OK"),
				awaitAnswer(ctx, n.Fleet.AddressOf(node.Name), nomadscript.IngressPort, "/", serving.Name),
			); err != nil {
				return fmt.Errorf("the Traefik on %s: %w", node.Name, err)
			}
			n.Facts++
		}
		return nil
	})
}

func awaitAnswer(ctx context.Context, machine netip.Addr, port uint16, path, want string) error {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 5 * time.Second} // with no proxy
	var got string
	err := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+netip.AddrPortFrom(machine, port).String()+path, nil)
		if err != nil {
			return false, err
		}
		request.Host = "probe.invalid"
		if response, err := client.Do(request); err != nil {
			got = err.Error()
		} else {
			body, _ := io.ReadAll(response.Body) // a broken answer is a wrong one
			got = string(body)
			response.Body.Close()
		}
		return got == want, nil
	})
	if err != nil {
		return fmt.Errorf("%s is answered with %q, not %q", path, got, want)
	}
	return nil
}

func (r *reader) nomadBackups(ctx context.Context) error {
	bucket, err := outputOf[string](r, stackgraph.NomadBackups, "bucket")
	if err != nil {
		return err
	}
	want := r.Platform.Nomad.Backups.WithDefaults()
	// The keys are times. Two intervals allow for one that is under way.
	since := time.Now().UTC().Add(-2 * time.Duration(*want.IntervalHours) * time.Hour).Format("2006-01-02T15-04-05Z")
	recent, listErr := r.AWS.S3.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket, StartAfter: &since})
	expiry, expiryErr := r.AWS.S3.GetBucketLifecycleConfiguration(ctx, &s3.GetBucketLifecycleConfigurationInput{Bucket: &bucket})
	if err := errors.Join(listErr, expiryErr); err != nil {
		return err
	}
	r.expect(slices.ContainsFunc(recent.Contents, func(o s3types.Object) bool { return aws.ToInt64(o.Size) > 0 }), "the bucket has no recent snapshot")
	r.expect(slices.ContainsFunc(expiry.Rules, func(rule s3types.LifecycleRule) bool {
		return rule.Expiration != nil && int(aws.ToInt32(rule.Expiration.Days)) == *want.RetentionDays
	}), "snapshots do not expire after %d days", *want.RetentionDays)
	return nil
}
