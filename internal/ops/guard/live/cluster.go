package live

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/sys/clientset"
	"github.com/drydock/drydock/internal/sys/kubeclient"
)

type cluster struct {
	api      clientset.Interface
	metadata metadata.Interface
}

// Cluster asks EKS for the endpoint if none is given.
func (a *account) Cluster(ctx context.Context, name, endpoint, certificateAuthority string) (guard.Cluster, error) {
	if endpoint == "" {
		described, err := a.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
		if err != nil {
			return nil, err
		}
		if endpoint = aws.ToString(described.Cluster.Endpoint); described.Cluster.CertificateAuthority != nil {
			certificateAuthority = aws.ToString(described.Cluster.CertificateAuthority.Data)
		}
	}
	config, err := kubeclient.Config(ctx, a.STS, kubeclient.Cluster{Name: name, Endpoint: endpoint, CertificateAuthority: certificateAuthority, Proxy: a.settings.Proxy})
	if err != nil {
		return nil, err
	}
	c := &cluster{}
	if c.api, err = clientset.New(config); err != nil {
		return nil, err
	}
	if c.metadata, err = metadata.NewForConfig(config); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *cluster) Claims(ctx context.Context) ([]guard.Claim, error) {
	listed, err := c.api.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	volumes, err := c.api.CoreV1().PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	sets, err := c.api.AppsV1().StatefulSets(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	var claims []guard.Claim
	for _, item := range listed.Items {
		claim := guard.Claim{Object: guard.Object{Kind: "PersistentVolumeClaim", Namespace: item.Namespace, Name: item.Name}}
		if claim.Release, err = c.releaseOfClaim(ctx, item, sets.Items); err != nil {
			return nil, err
		}
		for _, volume := range volumes.Items {
			if volume.Name == item.Spec.VolumeName && volume.Spec.CSI != nil {
				claim.Driver = volume.Spec.CSI.Driver
			}
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

// releaseOfClaim also knows the claims that a release's StatefulSet or operator has made, and those in a namespace that a release owns.
func (c *cluster) releaseOfClaim(ctx context.Context, claim core.PersistentVolumeClaim, sets []apps.StatefulSet) (string, error) {
	if release := kubeclient.Release(claim.ObjectMeta); release != "" {
		return release, nil
	}
	maker := claim.ObjectMeta
	for _, set := range sets {
		if set.Namespace == claim.Namespace && slices.ContainsFunc(set.Spec.VolumeClaimTemplates, func(template core.PersistentVolumeClaim) bool {
			ordinal, found := strings.CutPrefix(claim.Name, template.Name+"-"+set.Name+"-")
			return found && strings.Trim(ordinal, "0123456789") == ""
		}) {
			maker = set.ObjectMeta
		}
	}
	// A pod's ephemeral volume is scratch space.
	scratch := slices.ContainsFunc(claim.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == "Pod" })
	if release := kubeclient.Release(maker); release != "" || scratch {
		return release, nil
	}
	if len(maker.OwnerReferences) > 0 {
		all, err := c.objects(ctx, claim.Namespace)
		if release := all.releaseOf(maker); release != "" || err != nil {
			return release, err
		}
	}
	namespace, err := c.api.CoreV1().Namespaces().Get(ctx, claim.Namespace, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return kubeclient.Release(namespace.ObjectMeta), nil
}

func (c *cluster) Namespaces(ctx context.Context) ([]guard.Namespace, error) {
	listed, err := c.api.CoreV1().Namespaces().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	var namespaces []guard.Namespace
	for _, item := range listed.Items {
		if item.DeletionTimestamp == nil {
			namespaces = append(namespaces, guard.Namespace{Name: item.Name, Shared: writtenByProvider(item.ManagedFields)})
		}
	}
	return namespaces, nil
}

// writtenByProvider lists the keys that the Kubernetes provider wrote other than by server-side apply.
func writtenByProvider(entries []metav1.ManagedFieldsEntry) (keys []string) {
	for _, entry := range entries {
		if entry.Manager != "HashiCorp" || entry.Operation != metav1.ManagedFieldsOperationUpdate || entry.FieldsV1 == nil {
			continue
		}
		var fields struct {
			Metadata map[string]map[string]json.RawMessage `json:"f:metadata"`
		}
		text, _ := entry.FieldsV1.MarshalJSON() // it is JSON already
		_ = json.Unmarshal(text, &fields)       // which leaves no keys
		for field, owned := range fields.Metadata {
			for key := range owned {
				keys = append(keys, strings.TrimPrefix(field, "f:")+"."+strings.TrimPrefix(key, "f:"))
			}
		}
	}
	return keys
}
