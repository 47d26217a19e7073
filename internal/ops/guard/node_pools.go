package guard

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/internal/input/kubefile"
	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

const karpenterGroup = "karpenter.k8s.aws"

var provisioners = map[string]string{karpenterGroup: "karpenter", "eks.amazonaws.com": "autoMode"}

// livePools maps the NodePools of a release to the API groups of their classes.
func livePools(release tfstate.Resource) map[string]string {
	type pool struct {
		Kind     string
		Metadata struct{ Name string }
		Spec     struct {
			Template struct {
				Spec struct{ NodeClassRef struct{ Group string } }
			}
		}
	}
	groups := map[string]string{}
	for _, text := range tfstate.Decode[struct{ Values []string }](release).Values {
		var values map[string][]pool
		_ = yaml.Unmarshal([]byte(text), &values) // a chart's own values have another shape
		for _, object := range values[kubefile.ObjectsKey] {
			if object.Kind == "NodePool" {
				groups[object.Metadata.Name] = object.Spec.Template.Spec.NodeClassRef.Group
			}
		}
	}
	return groups
}

// checkProvisioners refuses to hand a live pool to another provisioner. Kubernetes would refuse too, but only once its class is gone.
func (v *review) checkProvisioners(context.Context) error {
	for _, r := range v.State.Of(helmRelease) {
		live := livePools(r)
		for _, text := range v.block(r).Get("values").Items() {
			for _, object := range text.Document().Get(kubefile.ObjectsKey).Items() {
				was, wanted := live[object.Get("metadata", "name").Text()], object.Get("spec", "template", "spec", "nodeClassRef", "group")
				if object.Get("kind").Is("NodePool") && was != "" && wanted.Known() && !wanted.Is(was) {
					v.refuse(r.Address(), fmt.Sprintf("is served by %s, and a live pool cannot pass to %s", provisioners[was], provisioners[wanted.Text()]),
						"Keep it with `provisioner: "+provisioners[was]+"`, and add a pool of another name. Once that is deployed, remove this one.")
				}
			}
		}
	}
	return nil
}

// checkKarpenterStays refuses to remove the controller before its nodes. Only a stack that is emptied has the hook that waits for them.
func (v *review) checkKarpenterStays(ctx context.Context) error {
	for _, r := range v.deleted(helmRelease) {
		if v.emptied() || r.Text("name") != "karpenter" || v.placeOf(r.Address()) != "addons.karpenter" {
			continue
		}
		var held []string
		for _, release := range v.State.Of(helmRelease) {
			for name, group := range livePools(release) {
				if group == karpenterGroup {
					held = append(held, "the pool "+name)
				}
			}
		}
		slices.Sort(held)
		nodes, err := ask(ctx, v.platform, Cluster.Nodes)
		for _, node := range nodes {
			if node.OfKarpenter {
				held = append(held, "the node "+node.Name)
			}
		}
		if len(held) == 0 {
			return err
		}
		v.refuse(r.Address(), "would remove Karpenter before "+some(held)+", and nothing would end their instances",
			"First remove its pools and deploy. Once `kubectl get nodeclaims` shows none of theirs, remove Karpenter.")
	}
	return nil
}

// checkAutoModeStays refuses to drop the setting. EKS would lose the rights to what it runs, or delete its nodes and load balancers.
func (v *review) checkAutoModeStays(context.Context) error {
	for _, r := range v.State.Of("aws_eks_cluster") {
		live := tfstate.Decode[struct {
			Compute []struct{ Enabled bool } `json:"compute_config"`
		}](r)
		wanted := v.block(r)
		if wanted != nil && !place.Imported(r.Address()) && len(live.Compute) > 0 && live.Compute[0].Enabled && wanted.Get("compute_config").Absent() {
			v.refuse(r.Address(), "has Auto Mode on, whose nodes and load balancers would be lost without it",
				"Keep cluster.autoMode. With `builtInPools: []` and no pool of yours, it runs no node.")
		}
	}
	return nil
}
