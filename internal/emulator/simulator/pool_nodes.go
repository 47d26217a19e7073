package simulator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

const claimsPath = "/apis/karpenter.sh/v1/nodeclaims"

// poolMachine is a node that was launched for a pod. Only Karpenter's have an instance, an image and a NodeClaim.
type poolMachine struct {
	pool, instance, image, architecture string
}

// launchFor gives a pod a node of the first pool that can have one for it.
func (s *Simulator) launchFor(ctx context.Context, cluster *ekstypes.Cluster, pools []nodePool, pod core.Pod) error {
	name := "pool-" + string(pod.UID)
	if _, launched := s.launched[name]; launched {
		return nil
	}
	var problems []error
	for _, pool := range pools {
		switch ref := pool.Spec.Template.Spec.NodeClassRef; {
		case !pool.takes(pod), ref.Group == karpenterGroup && !s.karpenterRuns(ctx):
		case ref.ofEKS(), pool.hasOnlyUnknownTypes():
			return s.growPool(ctx, cluster, pool, pod)
		default:
			launched, err := s.launch(ctx, cluster, pool, pod, name)
			if launched {
				return err
			}
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

func (s *Simulator) launch(ctx context.Context, cluster *ekstypes.Cluster, pool nodePool, pod core.Pod, name string) (bool, error) {
	template := pool.Spec.Template
	ofKarpenter := template.Spec.NodeClassRef.Group == karpenterGroup
	if suited, _ := pool.typeFor(pod, func(string) bool { return true }); suited == "" {
		return false, nil // which is cheaper to find than what follows
	}
	m, class, err := s.joinPool(ctx, cluster, pool)
	if err != nil {
		return false, fmt.Errorf("the node pool %s brings up no node: %w", pool.Metadata.Name, err)
	}
	instanceType, labels := pool.typeFor(pod, func(architecture string) bool {
		image, _ := s.imageFor(cluster, class, architecture)
		return image != "" || !ofKarpenter
	})
	zone, chosen := labels[core.LabelTopologyZone]
	if !chosen {
		zone = m.zones[len(s.launched)%len(m.zones)]
	}
	if instanceType == "" || !slices.Contains(m.zones, zone) {
		return false, nil
	}
	maps.Copy(m.labels, labels)
	maps.Copy(m.labels, template.Metadata.Labels)
	m.labels[poolLabel], m.labels[core.LabelTopologyZone] = pool.Metadata.Name, zone
	m.taints, m.version = template.Spec.Taints, aws.ToString(cluster.Version)
	if maxPods, err := class.Kubelet.MaxPods.Int64(); err == nil {
		m.maxPods = int(maxPods)
	}
	record := poolMachine{pool: pool.Metadata.Name, architecture: labels[core.LabelArchStable]}
	if ofKarpenter {
		record.image, m.version = s.imageFor(cluster, class, record.architecture)
		if record.instance, err = s.runInstance(ctx, pool, record.image, instanceType, m.interfaceIn(zone)); err != nil {
			return false, err
		}
		err = s.claim(ctx, name, template.Spec.NodeClassRef)
	}
	if s.launched == nil {
		s.launched = map[string]poolMachine{}
	}
	s.launched[name] = record
	return true, errors.Join(err, s.addNodeFor(ctx, m.node(name, instanceType), m.interfaceIn(zone)))
}

// runInstance starts one that Terraform does not know, and that holds its subnet and its groups until something ends it.
func (s *Simulator) runInstance(ctx context.Context, pool nodePool, image, instanceType string, host reach.Host) (string, error) {
	tags := []ec2types.Tag{{Key: new(karpenterGroup + "/ec2nodeclass"), Value: &pool.Spec.Template.Spec.NodeClassRef.Name}}
	for key, value := range s.ownTags(pool.Metadata.Name) {
		tags = append(tags, ec2types.Tag{Key: &key, Value: &value})
	}
	out, err := s.AWS.EC2.RunInstances(ctx, &ec2.RunInstancesInput{
		MinCount: aws.Int32(1), MaxCount: aws.Int32(1), ImageId: &image, InstanceType: ec2types.InstanceType(instanceType),
		SubnetId: &host.Subnet, SecurityGroupIds: host.Groups,
		TagSpecifications: []ec2types.TagSpecification{{ResourceType: ec2types.ResourceTypeInstance, Tags: tags}},
	})
	if err != nil {
		return "", err
	}
	return aws.ToString(out.Instances[0].InstanceId), nil
}

func (s *Simulator) custom() rest.Interface { return s.Kubernetes.Discovery().RESTClient() }

// claim makes the NodeClaim, with the finalizer that keeps it for as long as its instance runs.
func (s *Simulator) claim(ctx context.Context, name string, class classRef) error {
	ref, _ := json.Marshal(class) // text always encodes
	body := fmt.Appendf(nil, `{"apiVersion": "karpenter.sh/v1", "kind": "NodeClaim",
		"metadata": {"name": %q, "finalizers": ["karpenter.sh/termination"]}, "spec": {"nodeClassRef": %s, "requirements": []}}`, name, ref)
	return s.custom().Post().AbsPath(claimsPath).SetHeader("Content-Type", "application/json").Body(body).Do(ctx).Error()
}

// syncLaunched ends the nodes whose pool is gone, and replaces those whose class has another image. Karpenter's stay once it has gone itself.
func (s *Simulator) syncLaunched(ctx context.Context) error {
	if len(s.launched) == 0 {
		return nil
	}
	cluster, err := s.cluster(ctx)
	if _, deleted := errors.AsType[*ekstypes.ResourceNotFoundException](err); deleted {
		clear(s.launched)
		return nil
	} else if err != nil {
		return err
	}
	pools, err := s.nodePools(ctx, cluster)
	if err != nil {
		return err
	}
	var errs []error
	controlled := s.karpenterRuns(ctx)
	for name, m := range s.launched {
		i := slices.IndexFunc(pools, func(pool nodePool) bool { return pool.Metadata.Name == m.pool })
		if m.instance == "" && i < 0 || m.instance != "" && controlled && (i < 0 || s.drifted(ctx, cluster, pools[i], m)) {
			errs = append(errs, s.end(ctx, name, m))
		}
	}
	return errors.Join(errs...)
}

func (s *Simulator) drifted(ctx context.Context, cluster *ekstypes.Cluster, pool nodePool, m poolMachine) bool {
	class, err := s.nodeClass(ctx, pool.Spec.Template.Spec.NodeClassRef)
	image, _ := s.imageFor(cluster, class, m.architecture)
	return err == nil && image != m.image
}

func (s *Simulator) end(ctx context.Context, name string, m poolMachine) error {
	errs := []error{s.Kubernetes.CoreV1().Nodes().Delete(ctx, name, metav1.DeleteOptions{}), s.evict(ctx, name)}
	if m.instance != "" {
		if _, err := s.AWS.EC2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{m.instance}}); err != nil {
			return err
		}
		errs = append(errs, s.custom().Delete().AbsPath(claimsPath, name).Do(ctx).Error(),
			s.custom().Patch(types.MergePatchType).AbsPath(claimsPath, name).Body([]byte(`{"metadata": {"finalizers": null}}`)).Do(ctx).Error())
	}
	err := errors.Join(slices.DeleteFunc(errs, apierrors.IsNotFound)...)
	if err == nil {
		delete(s.launched, name)
	}
	return err
}
