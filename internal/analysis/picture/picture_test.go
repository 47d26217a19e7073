package picture

import (
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/mistakes"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

func draw(t *testing.T, dir string) (*Picture, string) {
	t.Helper()
	picture, err := Read(dir)
	synth.Must(t, err)
	svg, err := picture.SVG()
	synth.Must(t, err)
	synth.Must(t, etree.NewDocument().ReadFromString(svg))
	return picture, svg
}

func TestEverything(t *testing.T) {
	picture, svg := draw(t, synth.Example(t, "09-everything").Dir)
	golden.File(t, synth.Root("docs", "everything.svg"), svg)
	golden.File(t, "testdata/everything.mmd", picture.Mermaid())

	parts := picture.networks[0].parts
	named := func(name string) *part {
		return parts[slices.IndexFunc(parts, func(p *part) bool { return p.name == name })]
	}
	for pair, want := range map[[2]string]string{
		{"EKS everything", "nodes system"}: "443, 1025+", {"nodes system", "EKS everything"}: "443", {"nodes batch", "HyperPod training"}: "all",
		{"HyperPod training", "Lustre"}: "988, 1018–1023", {"Nomad clients", "EFS"}: "2049", {"Nomad clients", "Nomad servers"}: "4647",
		{"Nomad servers", "EFS"}: "", {"nodes system", "EFS"}: "", {"Nomad clients", "Lustre"}: "",
	} {
		if got := named(pair[0]).reaches[named(pair[1])]; got != want {
			t.Errorf("%s reaches %s on %q", pair[0], pair[1], got)
		}
	}
}

func TestAnExistingVpcAndHostileNames(t *testing.T) {
	dir := synth.Platform(t, `{name: own, region: us-west-2, cluster: {version: "1.36"}, nodeGroups: {a: {instanceTypes: m7i.large, min: 1}},
network: {zones: [us-west-2a, us-west-2b], existing: {vpcId: vpc-0123456789abcdef0, privateSubnets: {us-west-2a: subnet-0123456789abcdef0, us-west-2b: subnet-0123456789abcdef1}}}}`).Dir
	synth.Must(t, mistakes.Mistake{Break: func(o *mistakes.Output) { o.Set("cluster/aws_eks_cluster.*", "name", `"<b>\"x\"\n"`) }}.Apply(dir))
	picture, svg := draw(t, dir)
	if mermaid := picture.Mermaid(); !strings.Contains(mermaid, "Existing VPC") || !strings.Contains(mermaid, "EKS #60;b#62;#34;x#34;#10;<br>") || strings.Contains(svg, "<b>") {
		t.Errorf("got\n%s\n%s", mermaid, svg)
	}
}

func TestTheControlPlanesSubnetsAndAGroupsOwnPorts(t *testing.T) {
	picture, _ := draw(t, synth.Platform(t, `{name: own, region: us-west-2, cluster: {version: "1.36"},
network: {zones: [us-west-2a, us-west-2b], controlPlaneSubnets: true},
nodeGroups: {closed: {instanceTypes: m7i.large, min: 1}, open: {instanceTypes: m7i.large, min: 1, allowFrom: {
  ssh: {ports: [22], cidrs: [10.0.0.0/16]}, ping: {protocol: icmp, cidrs: [10.0.0.0/16]}}}}, nomad: {}}`).Dir)
	n := picture.networks[0]
	last := n.tiers[len(n.tiers)-1]
	if last.name != "control plane" || len(last.parts) != 1 || last.subnets["us-west-2a"][0] != "10.0.248.0/28" {
		t.Errorf("the last tier is %+v", last)
	}
	named := func(name string) *part {
		return n.parts[slices.IndexFunc(n.parts, func(p *part) bool { return p.name == name })]
	}
	for name, want := range map[string]string{"nodes open": "22", "nodes closed": ""} {
		if got := named("Nomad clients").reaches[named(name)]; got != want {
			t.Errorf("a machine in the VPC reaches %s on %q", name, got)
		}
	}
}

func TestNodePools(t *testing.T) {
	_, svg := draw(t, synth.Platform(t, mistakes.Platforms()["pools"]).Dir)
	for _, text := range []string{"pool launched", "Karpenter", "pool hosted", "built-in pools", "Auto Mode"} {
		if !strings.Contains(svg, text) {
			t.Errorf("%s is not drawn", text)
		}
	}
}
