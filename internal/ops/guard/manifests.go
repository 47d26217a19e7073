package guard

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/internal/input/kubefile"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// manifest is what the guard reads of an object in a release of plain manifests.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Spec     struct{ Names struct{ Kind string } }
}

// droppedManifests returns the objects that a release has applied, and no longer lists.
func (s *Stack) droppedManifests(release tfstate.Resource) (dropped []manifest) {
	for _, text := range tfstate.Decode[struct{ Values []string }](release).Values {
		var values map[string][]manifest
		_ = yaml.Unmarshal([]byte(text), &values) // a chart's own values have another shape
		dropped = append(dropped, values[kubefile.ObjectsKey]...)
	}
	for _, text := range s.block(release).Get("values").Items() {
		wanted := text.Document().Get(kubefile.ObjectsKey).Items()
		dropped = slices.DeleteFunc(dropped, func(m manifest) bool {
			return slices.ContainsFunc(wanted, func(o tfmodel.Value) bool {
				return o.Get("kind").Is(m.Kind) && o.Get("metadata", "name").Is(m.Metadata.Name)
			})
		})
	}
	return dropped
}

// checkManifests refuses to drop a namespace or a definition from manifests while it would take other objects along.
func (v *review) checkManifests(ctx context.Context) error {
	for _, r := range v.State.Of(helmRelease) {
		if v.Wanted.Forgets(r.Address()) {
			continue
		}
		for _, m := range v.droppedManifests(r) {
			var held []Object
			var err error
			switch {
			case m.Kind == "Namespace":
				held, err = ask(ctx, v.platform, func(c Cluster, ctx context.Context) ([]Object, error) { return c.Content(ctx, m.Metadata.Name) })
			case m.Kind == "CustomResourceDefinition" && !v.deletes(r): // checkDefinitions judges an uninstall
				held, err = ask(ctx, v.platform, func(c Cluster, ctx context.Context) ([]Object, error) {
					return c.CustomResources(ctx, deployedRelease(r))
				})
				held = slices.DeleteFunc(held, func(o Object) bool { return o.Kind != m.Spec.Names.Kind })
			}
			if err != nil {
				return err
			}
			if held = slices.DeleteFunc(held, v.takesAway); len(held) > 0 {
				v.lose(loss{
					resource: r, kind: "content of the " + m.Kind + " " + m.Metadata.Name, instead: "put it back in the files",
					problem: fmt.Sprintf("would delete the %s %s, and with it %s", m.Kind, m.Metadata.Name, some(held)),
				})
			}
		}
	}
	return nil
}

// dropsFromManifests reports whether an object is one that its own files no longer have. A claim is kept all the same.
func (s *Stack) dropsFromManifests(o Object) bool {
	return o.Kind != "PersistentVolumeClaim" && slices.ContainsFunc(s.State.Of(helmRelease), func(r tfstate.Resource) bool {
		return deployedRelease(r) == o.Release && !s.Wanted.Forgets(r.Address()) &&
			slices.ContainsFunc(s.droppedManifests(r), func(m manifest) bool { return m.Kind == o.Kind && m.Metadata.Name == o.Name })
	})
}
