package readback

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Inventory lists what exists, as "kind name".
type Inventory []string

// Since returns what the baseline did not have.
func (now Inventory) Since(baseline Inventory) Inventory {
	return slices.DeleteFunc(slices.Clone(now), func(item string) bool { return slices.Contains(baseline, item) })
}

// TakeInventory lists everything of the kinds that a platform creates, whoever
// created it. What is deleted but still shown, such as a KMS key pending deletion, is left out.
func TakeInventory(ctx context.Context, s *stage.Stage) (Inventory, error) {
	t := &tally{}
	listAWS(ctx, t, s.AWS)
	listKubernetes(ctx, t, s)
	slices.Sort(t.found)
	return t.found, t.err
}

// TakeAWSInventory is TakeInventory for some regions, without what is in a cluster and goes with it.
func TakeAWSInventory(ctx context.Context, s *stage.Stage, regions []string) (Inventory, error) {
	t := &tally{}
	for _, region := range regions {
		listAWS(ctx, t, s.In(region))
	}
	slices.Sort(t.found)
	return slices.Compact(t.found), t.err // since each region lists what is global
}

func listAWS(ctx context.Context, t *tally, c *awsclient.Clients) {
	listNetwork(ctx, t, c)
	listCompute(ctx, t, c)
	listAccount(ctx, t, c)
	listStorage(ctx, t, c)
	listNomad(ctx, t, c)
	listKeys(ctx, t, c)
}

// KeptVolumes names the claims, past or present, whose provisioned volumes exist. An Inventory leaves those out.
func KeptVolumes(ctx context.Context, s *stage.Stage) ([]string, error) {
	volumes, err := s.Kubernetes.CoreV1().PersistentVolumes().List(ctx, metav1.ListOptions{LabelSelector: simulator.ProvisionedLabel})
	if err != nil {
		return nil, fmt.Errorf("cannot list the volumes: %w", err)
	}
	var claims []string
	for _, volume := range volumes.Items {
		if claim := volume.Spec.ClaimRef; claim != nil {
			claims = append(claims, claim.Namespace+"/"+claim.Name)
		}
	}
	slices.Sort(claims)
	return claims, nil
}

// tally keeps the first error, so that the lists read one after another.
type tally struct {
	found Inventory
	err   error
}

func (t *tally) ok(err error) bool {
	if err != nil && t.err == nil {
		t.err = fmt.Errorf("cannot list what exists: %w", err)
	}
	return err == nil
}

func (t *tally) add(kind string, name *string) {
	t.found = append(t.found, kind+" "+aws.ToString(name))
}

func listKubernetes(ctx context.Context, t *tally, s *stage.Stage) {
	core := s.Kubernetes.CoreV1()
	if out, err := core.Namespaces().List(ctx, metav1.ListOptions{}); t.ok(err) {
		for _, item := range out.Items {
			t.add("namespace", &item.Name)
		}
	}
	if out, err := core.Nodes().List(ctx, metav1.ListOptions{}); t.ok(err) {
		for _, item := range out.Items {
			if item.Labels["eks.amazonaws.com/compute-type"] != "auto" { // which EKS ends with the cluster
				t.add("Node", &item.Name)
			}
		}
	}
	if out, err := core.Secrets("").List(ctx, metav1.ListOptions{LabelSelector: "owner=helm"}); t.ok(err) {
		for _, item := range out.Items {
			t.add("Helm release", new(item.Namespace+"/"+item.Labels["name"]))
		}
	}
	if out, err := core.ConfigMaps(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=aws-auth"}); t.ok(err) {
		for _, item := range out.Items {
			t.add("ConfigMap", &item.Name)
		}
	}
	if out, err := core.PersistentVolumes().List(ctx, metav1.ListOptions{LabelSelector: "!" + simulator.ProvisionedLabel}); t.ok(err) {
		for _, item := range out.Items {
			t.add("PersistentVolume", &item.Name)
		}
	}
	if out, err := s.Kubernetes.StorageV1().StorageClasses().List(ctx, metav1.ListOptions{}); t.ok(err) {
		for _, item := range out.Items {
			t.add("StorageClass", &item.Name)
		}
	}
}
