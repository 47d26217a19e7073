package guard

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

const namespaceType = "kubernetes_namespace_v1"

// checkNamespaces refuses to delete a namespace that holds anything but what the same deploy removes.
func (v *review) checkNamespaces(ctx context.Context) error {
	for _, r := range v.State.Of(namespaceType) {
		name, wanted := r.Text("id"), v.block(r).Get("metadata", "name")
		if !v.deletes(r) && (!wanted.Known() || wanted.Is(name)) {
			continue
		}
		content, err := ask(ctx, v.platform, func(cluster Cluster, ctx context.Context) ([]Object, error) { return cluster.Content(ctx, name) })
		if err != nil {
			return err
		}
		if content = slices.DeleteFunc(content, v.takesAway); len(content) > 0 {
			v.lose(loss{
				resource: r, kind: "content of the namespace " + name, problem: fmt.Sprintf("would delete the namespace %s, which holds %s", name, some(content)),
				instead: fmt.Sprintf("hand it over: deploy `namespaces: {%s: {existing: true}}`, and then remove that entry", name),
			})
		}
	}
	return nil
}

// existingNamespaces returns the construct paths of the namespaces that the stack would create, and that are there.
func (p *Platform) existingNamespaces(ctx context.Context, s *Stack) (paths []string) {
	wanted := slices.DeleteFunc(s.wanted(namespaceType), func(b *tfmodel.Block) bool { return s.State.Has(b.Address()) })
	if len(wanted) == 0 {
		return nil
	}
	// A new cluster may not answer yet. If it has the namespace all the same, creating that fails and loses nothing.
	live, _ := ask(ctx, p, Cluster.Namespaces)
	for _, b := range wanted {
		if slices.ContainsFunc(live, func(namespace Namespace) bool { return b.Get("metadata", "name").Is(namespace.Name) }) {
			paths = append(paths, b.Path())
		}
	}
	return paths
}

// checkSharedLabels finds a label or annotation that the configuration has dropped and Kubernetes would keep,
// because it was written when the namespace's own resource still held such things.
func (v *review) checkSharedLabels(ctx context.Context) error {
	for _, r := range v.State.Of(namespaceType) {
		name := r.Text("id")
		for field, verb := range map[string]string{"labels": "label", "annotations": "annotate"} {
			dropped := v.droppedKeys(r, field)
			if !v.keeps(r) || len(dropped) == 0 {
				continue
			}
			live, err := ask(ctx, v.platform, Cluster.Namespaces)
			if err != nil {
				return err
			}
			for _, namespace := range live {
				stuck := slices.DeleteFunc(slices.Clone(dropped), func(key string) bool { return !slices.Contains(namespace.Shared, field+"."+key) })
				if namespace.Name == name && len(stuck) > 0 {
					v.refuse(r.Address(), fmt.Sprintf("would keep the %s %s, which were set before Drydock shared them with others", field, some(stuck)),
						fmt.Sprintf("Remove them once by hand: `kubectl %s namespace %s %s-`.", verb, name, strings.Join(stuck, "- ")))
				}
			}
		}
	}
	return nil
}

// droppedKeys returns the keys of a namespace's labels or annotations that the last deploy set, and this one does not.
func (v *review) droppedKeys(namespace tfstate.Resource, field string) []string {
	type keys struct{ Labels, Annotations map[string]string }
	var set []keys
	if !slices.ContainsFunc(v.State.Data, func(r tfstate.Resource) bool { return r.Type == hook.GuardType }) {
		set = tfstate.Decode[struct{ Metadata []keys }](namespace).Metadata
	}
	for _, r := range v.State.Of("kubernetes_" + field) {
		if slices.Contains(r.Dependencies, namespace.Address()) {
			set = append(set, tfstate.Decode[keys](r))
		}
	}
	dropped := map[string]string{}
	for _, each := range set {
		maps.Copy(dropped, map[string]map[string]string{"labels": each.Labels, "annotations": each.Annotations}[field])
	}
	for _, b := range v.wanted("kubernetes_" + field) {
		if b.Get("metadata", "name").Is(namespace.Text("id")) {
			maps.DeleteFunc(dropped, func(key, _ string) bool { return slices.Contains(b.Get(field).Keys(), key) })
		}
	}
	return slices.Sorted(maps.Keys(dropped))
}
