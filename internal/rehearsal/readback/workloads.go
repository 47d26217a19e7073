package readback

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"

	"github.com/drydock/drydock/internal/input/kubefile"
	"github.com/drydock/drydock/internal/platform"
)

func (r *reader) namespace(ctx context.Context, name string) error {
	want := r.Platform.Resolve().Namespaces[name]
	namespace, err := r.Kubernetes.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	same(r, "the phase", string(namespace.Status.Phase), "Active")
	includes(r, "the labels", namespace.Labels, want.Labels)
	includes(r, "the annotations", namespace.Annotations, want.Annotations)
	return nil
}

func (r *reader) chart(ctx context.Context, chart platform.Chart) error {
	want := chart.WithDefaults()
	if chart.Identity != "" {
		want.Namespace = r.Platform.Resolve().Identities[chart.Identity].WithDefaults(chart.Identity).Namespace
	}
	return r.release(ctx, want.Namespace, chart.Name, *want.Wait)
}

// manifests asks the API server for each object in the files.
func (r *reader) manifests(ctx context.Context, name string) error {
	entry, discovery := r.Platform.Manifests[name], r.Kubernetes.Discovery()
	objects, faults := kubefile.Objects(entry.Path)
	groups, err := restmapper.GetAPIGroupResources(discovery)
	if err = errors.Join(err, faults.Err()); err != nil {
		return err
	}
	mapper := restmapper.NewDiscoveryRESTMapper(groups)
	for _, object := range objects {
		kind := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
		mapping, err := mapper.RESTMapping(kind.GroupKind(), kind.Version)
		if err == nil {
			prefix := "/apis"
			if kind.Group == "" {
				prefix = "/api"
			}
			err = discovery.RESTClient().Get().AbsPath(prefix, object.APIVersion).Resource(mapping.Resource.Resource).Name(object.Name).
				NamespaceIfScoped(cmp.Or(object.Namespace, entry.Namespace, "default"), mapping.Scope.Name() == meta.RESTScopeNameNamespace).Do(ctx).Error()
		}
		r.expect(err == nil, "%s is not there: %v", object, err)
	}
	return nil
}

// release checks that a Helm release is deployed and, if Helm waited for it, that its pods are ready.
func (r *reader) release(ctx context.Context, namespace, name string, waited bool) error {
	// Helm keeps each revision of a release in a Secret.
	revisions, err := r.Kubernetes.CoreV1().Secrets(namespace).List(ctx, metav1.ListOptions{LabelSelector: "owner=helm,status=deployed,name=" + name})
	if err != nil {
		return err
	}
	same(r, "the number of deployed revisions of "+namespace+"/"+name, len(revisions.Items), 1)
	deployments, err := r.Kubernetes.AppsV1().Deployments(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, deployment := range deployments.Items {
		if waited && deployment.Annotations["meta.helm.sh/release-name"] == name {
			same(r, "the number of ready pods of "+deployment.Name, deployment.Status.ReadyReplicas, aws.ToInt32(deployment.Spec.Replicas))
		}
	}
	return nil
}
