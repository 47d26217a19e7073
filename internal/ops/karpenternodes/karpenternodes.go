// Package karpenternodes empties Karpenter's pools before its controller goes. Terraform knows nothing of their instances.
package karpenternodes

import (
	"context"
	"errors"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/drydock/drydock/internal/ops/balancerwait"
)

const ownGroup = "karpenter.k8s.aws"

// kind is one that leads to instances.
type kind struct {
	schema.GroupVersionResource
	// classGroup is the field that tells Karpenter's objects from Auto Mode's, if they share the kind.
	classGroup []string
}

// The pools go first, so that nothing is launched in place of what goes.
var kinds = []kind{
	{resource("karpenter.sh", "nodepools"), []string{"spec", "template", "spec", "nodeClassRef", "group"}},
	{resource("karpenter.sh", "nodeclaims"), []string{"spec", "nodeClassRef", "group"}},
	{resource(ownGroup, "ec2nodeclasses"), nil},
}

func resource(group, name string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: group, Version: "v1", Resource: name}
}

// Remove deletes the pools and classes, whoever made them, and returns once they and their claims are gone.
// A claim goes with its pool, and only after its instance.
func Remove(ctx context.Context, client dynamic.Interface, pause time.Duration, out io.Writer) error {
	return balancerwait.Poll(ctx, "instances", func() (names []string, _ error) {
		for _, k := range kinds {
			remaining, err := k.remove(ctx, client)
			if err != nil {
				return nil, err
			}
			names = append(names, remaining...)
		}
		return names, nil
	}, pause, out)
}

func (k kind) remove(ctx context.Context, client dynamic.Interface) (remaining []string, _ error) {
	api := client.Resource(k.GroupVersionResource)
	list, err := api.List(ctx, metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil // the cluster has no such kind
	} else if err != nil {
		return nil, err
	}
	var failures []error
	for _, object := range list.Items {
		if group, _, _ := unstructured.NestedString(object.Object, k.classGroup...); k.classGroup != nil && group != ownGroup {
			continue
		}
		remaining = append(remaining, k.Resource+" "+object.GetName())
		if object.GetDeletionTimestamp() != nil {
			continue
		}
		if err := api.Delete(ctx, object.GetName(), metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
			failures = append(failures, err)
		}
	}
	return remaining, errors.Join(failures...)
}
