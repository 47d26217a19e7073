// Package readback asks the AWS and Kubernetes APIs what exists, and compares
// that with the configuration. Of Terraform's state it takes only the names in
// the stacks' outputs, so a stack that builds the wrong thing is caught.
package readback

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/sys/anonymous"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/clientset"
)

// Subject is a deployed platform.
type Subject struct {
	Platform *config.Platform
	AWS      *awsclient.Clients
	// Kubernetes is nil for a platform that has no cluster.
	Kubernetes clientset.Interface
	// Stage is nil for a platform that has been lived in. What only the emulator can answer is then left
	// out, and so is what moves with time: the sizes of groups, and the default versions of add-ons.
	Stage *stage.Stage
	// Simulator is nil for a platform that has no cluster.
	Simulator *simulator.Simulator
	// Fleet is nil for a platform that runs no Nomad.
	Fleet *nomadhost.Fleet
	// Outputs holds the outputs of each stack, by its name.
	Outputs map[string]map[string]json.RawMessage
	// Kubeconfig is the file that the cluster stack wrote.
	Kubeconfig string
}

// Result is what was found of one part of a platform.
type Result struct {
	Stack, Part string
	// Facts counts the comparisons, and Problems describes those that failed.
	Facts    int
	Problems []string
	// Anonymous has each problem with no id, name or address in it.
	Anonymous []string
	// Overridden is set if the configuration has overrides for the stack, which may be what the problems come from.
	Overridden bool
}

// A part reads one part of a platform back. Its error means that it could not go on.
type part struct {
	stack, name string
	read        func(*reader, context.Context) error
}

// parts lists what there is to read. A new section of the configuration adds its own here.
func parts(p *config.Platform) []part {
	all := []part{
		{stackgraph.Network, "VPC", (*reader).vpc},
		{stackgraph.Network, "subnets and routes", (*reader).subnets},
		{stackgraph.Network, "endpoints", (*reader).endpoints},
		{stackgraph.Cluster, "control plane", (*reader).controlPlane},
		{stackgraph.Cluster, "access entries", (*reader).access},
		{stackgraph.Cluster, "first add-ons", (*reader).firstAddons},
		{stackgraph.Cluster, "kubeconfig", (*reader).kubeconfig},
	}
	all = slices.Concat(all, lustreParts(p), hyperPodParts(p))
	for _, name := range slices.Sorted(maps.Keys(p.NodeGroups)) {
		all = append(all, part{stackgraph.Nodes, "group " + name, func(r *reader, ctx context.Context) error { return r.nodeGroup(ctx, name) }})
	}
	all = append(all, podParts(p)...)
	if p.Resolve().HasNodes() && !p.Resolve().OnlyAutoMode() {
		all = append(all, part{stackgraph.Addons, "coredns", (*reader).coredns})
	}
	if p.Addons.EbsCsi != nil {
		all = append(all, part{stackgraph.Addons, "EBS volumes", (*reader).ebsCsi})
	}
	all = slices.Concat(all, poolParts(p), addonParts(p))
	for _, name := range slices.Sorted(maps.Keys(p.Resolve().Namespaces)) {
		all = append(all, part{stackgraph.Addons, "namespace " + name, func(r *reader, ctx context.Context) error { return r.namespace(ctx, name) }})
	}
	for _, chart := range p.Resolve().Charts {
		if name := chart.Name; chart.Manifests == nil {
			all = append(all, part{chart.Stack, "chart " + name, func(r *reader, ctx context.Context) error { return r.chart(ctx, chart) }})
		} else {
			all = append(all, part{chart.Stack, "manifests " + name, func(r *reader, ctx context.Context) error { return r.manifests(ctx, name) }})
		}
	}
	return slices.DeleteFunc(append(all, nomadParts(p)...), func(one part) bool { return !p.Resolve().Needs(one.stack) })
}

// Read compares every part of the platform with its configuration.
func Read(ctx context.Context, subject Subject) []Result {
	var results []Result
	for _, one := range parts(subject.Platform) {
		r := &reader{Subject: subject, Result: Result{Stack: one.stack, Part: one.name, Overridden: overridden(subject.Platform, one.stack)}}
		if err := one.read(r, ctx); err != nil {
			r.Problems, r.Anonymous = append(r.Problems, err.Error()), append(r.Anonymous, anonymous.Error(err))
		}
		results = append(results, r.Result)
	}
	return results
}

type reader struct {
	Subject
	Result
}

func (r *reader) livedIn() bool { return r.Stage == nil }

// hasKubelet expects the cluster's minor version.
func (r *reader) hasKubelet(node core.Node) {
	version := node.Status.NodeInfo.KubeletVersion
	r.expect(strings.HasPrefix(version, "v"+r.Platform.Cluster.Version+"."), "the kubelet of %s is %s, not %s", node.Name, version, r.Platform.Cluster.Version)
}

func (r *reader) expect(holds bool, problem string, args ...any) {
	r.Facts++
	if !holds {
		r.Problems = append(r.Problems, fmt.Sprintf(problem, args...))
		r.Anonymous = append(r.Anonymous, anonymous.Caller("readback.go")+": "+anonymous.Sprintf(problem, args...))
	}
}

func same[T comparable](r *reader, what string, got, want T) {
	r.expect(got == want, "%s is %v, not %v", what, got, want)
}

func sameSet(r *reader, what string, got, want []string) {
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	r.expect(slices.Equal(got, want), "%s are %v, not %v", what, got, want)
}

// includes expects each of the wanted tags or labels among others.
func includes(r *reader, what string, got, want map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(want)) {
		value, found := got[key]
		r.expect(found && value == want[key], "%s lack %s=%q: they are %q", what, key, want[key], got)
	}
}

// output reads an output of the stack that is being read back.
func output[T string | map[string]string](r *reader, name string) (T, error) {
	return outputOf[T](r, r.Stack, name)
}

func outputOf[T string | map[string]string](r *reader, stack, name string) (value T, err error) {
	if json.Unmarshal(r.Outputs[stack][name], &value) != nil {
		return value, fmt.Errorf("stack %s has no output %s", stack, name)
	}
	return value, nil
}

// only returns the one item that a look-up should find.
func only[T any](items []T, what string) (item T, err error) {
	if len(items) != 1 {
		return item, fmt.Errorf("found %d of %s, not 1", len(items), what)
	}
	return items[0], nil
}
