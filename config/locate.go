package config

import (
	"slices"
	"strings"
	"unicode"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/yamlfile"
	"github.com/drydock/drydock/preflight"
)

// locate moves a finding from its stack's file to the option that it comes from.
func (r *resolution) locate(f preflight.Finding) preflight.Finding {
	if r.options.document == nil || f.Source {
		return f
	}
	ids := strings.Split(f.Path, "/")
	section, keys := r.sectionOf(ids)
	if renamed := r.options.underNewKeys(fault.List{{Path: slices.Concat(section, keys)}})[0].Path; len(keys) > 0 {
		keys = renamed[len(section):]
	}
	place := r.options.document.Search(yamlfile.Clue{
		Section: section, Keys: keys, Setting: f.Setting, Value: f.Value,
		Words: strings.FieldsFunc(f.Problem, func(c rune) bool { return !unicode.IsLetter(c) }),
	})
	f.Option, f.File, f.Line, f.Column = place.Path.String(), place.File, place.Line, place.Column
	if f.Option == "" {
		f.Option = section.String() // which is there by default
	}
	return f
}

// sectionOf returns the section that a construct is built from, and those of its ids that may be keys inside that.
func (r *resolution) sectionOf(ids []string) (fault.Path, []string) {
	stack, ids := ids[0], ids[1:]
	for _, a := range r.AddOns {
		if len(ids) > 1 && (ids[0] == a.ID || ids[0] == "eks" && ids[1] == a.EksName) {
			return a.Path, nil
		}
	}
	switch {
	case len(ids) > 1 && slices.Contains([]string{"charts", "manifests", "modules", "identities", "namespaces"}, ids[0]):
		return fault.At(ids[0]), ids[1:2]
	case stack == stackgraph.Nodes:
		return fault.At("nodeGroups"), ids[min(1, len(ids)):min(2, len(ids))]
	case stack == stackgraph.Volumes && len(ids) > 0 && strings.HasPrefix(ids[0], stackgraph.LustrePrefix):
		return r.FileSystem(ids[0]).Path, ids[1:]
	case strings.HasPrefix(stack, stackgraph.LustrePrefix):
		return r.FileSystem(stack).Path, ids[min(1, len(ids)):]
	case stack == stackgraph.NomadBackups:
		return fault.At("nomad", "backups"), nil
	case stack == stackgraph.Volumes:
		return fault.At("lustre"), ids[min(1, len(ids)):]
	case stack == stackgraph.ClusterEfs:
		return fault.At("efs"), nil
	case stack == stackgraph.Efs:
		return fault.At("nomad", "efs"), nil
	default:
		return fault.At(stack), ids[min(1, len(ids)):]
	}
}
