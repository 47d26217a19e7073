package readback

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/emulator/simulator"
)

func (r *reader) hyperPod(ctx context.Context) error {
	want := r.Platform.HyperPod.WithDefaults(r.Platform.Name, r.Platform.Resolve().Vpc)
	clusters, err := simulator.HyperPodClusters(ctx, r.AWS, r.Platform.Name)
	if err != nil {
		return err
	}
	cluster, err := only(clusters, "the HyperPod cluster")
	if err != nil {
		return err
	}
	same(r, "the name", cluster.ClusterName, want.Name)
	same(r, "the number of instance groups", len(cluster.InstanceGroups), len(want.InstanceGroups))
	errs := []error{r.release(ctx, metav1.NamespaceSystem, hyperpod.Release, false)}
	for _, group := range cluster.InstanceGroups {
		name := group.InstanceGroupName
		wanted, asked := want.InstanceGroups[name]
		nodes, err := r.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: simulator.InstanceGroupLabel + "=" + name})
		if err != nil || !asked {
			return errors.Join(errors.New("group "+name+" cannot be compared"), err)
		}
		same(r, "the type of "+name, group.InstanceType, wanted.InstanceType)
		same(r, "the number of Nodes in "+name, len(nodes.Items), *wanted.Count)
		_, scriptErr := r.AWS.S3.HeadObject(ctx, &s3.HeadObjectInput{
			Bucket: new(strings.TrimPrefix(group.LifeCycleConfig.SourceS3URI, "s3://")), Key: &group.LifeCycleConfig.OnCreate,
		})
		errs = append(errs, scriptErr,
			r.placement(ctx, cmp.Or(group.OverrideVpcConfig, &cluster.VpcConfig).Subnets, "private", []string{wanted.Zone}),
			r.hasPolicies(ctx, path.Base(group.ExecutionRole), append([]string{"AmazonSageMakerClusterInstanceRolePolicy"}, want.Policies...)...))
	}
	return errors.Join(errs...)
}
