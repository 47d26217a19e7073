package readback

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (r *reader) namespace(ctx context.Context, name string) error {
	want := r.Platform.Namespaces[name]
	namespace, err := r.Stage.Kubernetes.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	same(r, "the phase", string(namespace.Status.Phase), "Active")
	includes(r, "the labels", namespace.Labels, want.Labels)
	includes(r, "the annotations", namespace.Annotations, want.Annotations)
	return nil
}

func (r *reader) chart(ctx context.Context, name string) error {
	want := r.Platform.Charts[name].WithDefaults()
	// Helm keeps each revision of a release in a Secret.
	revisions, err := r.Stage.Kubernetes.CoreV1().Secrets(want.Namespace).List(ctx, metav1.ListOptions{LabelSelector: "owner=helm,status=deployed,name=" + name})
	if err != nil {
		return err
	}
	same(r, "the number of deployed revisions in "+want.Namespace, len(revisions.Items), 1)
	deployments, err := r.Stage.Kubernetes.AppsV1().Deployments(want.Namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, deployment := range deployments.Items {
		if *want.Wait && deployment.Annotations["meta.helm.sh/release-name"] == name {
			same(r, "the number of ready pods of "+deployment.Name, deployment.Status.ReadyReplicas, aws.ToInt32(deployment.Spec.Replicas))
		}
	}
	return nil
}
