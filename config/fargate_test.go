package config_test

import (
	"slices"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

const systemProfile = "fargateProfiles: {system: {selectors: [{namespace: kube-system}]}}"

func TestProfilesThatEKSRefuses(t *testing.T) {
	profile := func(text string) []string { return sections("fargateProfiles: {p: {" + text + "}}") }
	const one = "{namespace: a}, "
	requireOneFault(t, map[string]faultCase{
		"no selector":   {profile("selectors: []"), "fargateProfiles.p.selectors: lists 0"},
		"six selectors": {profile("selectors: [" + one + one + one + one + one + one + "]"), "fargateProfiles.p.selectors: lists 6"},
		"no namespace":  {profile("selectors: [{labels: {a: b}}]"), "fargateProfiles.p.selectors[0].namespace: is missing"},
		"a pattern":     {profile(`selectors: [{namespace: "team-[ab]"}]`), "fargateProfiles.p.selectors[0].namespace: ...valid namespace"},
		"six labels": {
			profile("selectors: [{namespace: a, labels: {a: a, b: b, c: c, d: d, e: e, f: f}}]"), "fargateProfiles.p.selectors[0].labels: ...five",
		},
		"another zone":    {profile("selectors: [" + one + "], zones: [us-west-2c]"), "fargateProfiles.p.zones[0]: ...no private subnet"},
		"a reserved name": {sections("fargateProfiles: {eks-apps: {selectors: [" + one + "]}}"), "fargateProfiles.eks-apps: ...reserved"},
		"the logs' namespace": {
			sections(systemProfile, "namespaces: {aws-observability: {}}"), "namespaces.aws-observability: ...fargateLogs: false",
		},
	}, false)
}

func TestWhatCannotRunOnFargate(t *testing.T) {
	alone := func(section string) []string { return sections("nodeGroups", systemProfile, section) }
	requireOneFault(t, map[string]faultCase{
		"no coredns": {
			sections("nodeGroups", "fargateProfiles: {p: {selectors: [{namespace: kube-system, labels: {app: x}}]}}"),
			"fargateProfiles: do not select coredns",
		},
		"EBS":                {alone("addons: {ebsCsi: {binding: irsa}}"), "addons.ebsCsi: makes EBS volumes"},
		"a DaemonSet":        {alone("addons: {cloudWatch: {}}"), "addons.cloudWatch: needs a DaemonSet"},
		"Lustre":             {alone("lustre: {}"), "lustre.driver: needs a DaemonSet"},
		"a mesh":             {alone("addons: {istio: {gateway: none}}"), "addons.istio: needs privileged"},
		"another namespace":  {alone("addons: {argoCd: {}}"), "addons.argoCd: ...{namespace: argocd}"},
		"Pod Identity alone": {alone("identities: {app: {policies: [ReadOnlyAccess]}}"), "identities.app: ...binding: irsa"},
		"Pod Identity beside nodes": {
			sections(systemProfile, "addons: {loadBalancerController: {}}"),
			"addons.loadBalancerController: ...fargateProfiles.system takes its pods",
		},
		"a privileged controller": {sections(systemProfile, "addons: {efsCsi: {binding: irsa}}"), "addons.efsCsi: has a privileged controller"},
		"a meshed namespace": {
			sections(`fargateProfiles: {p: {selectors: [{namespace: "def*"}]}}`, "addons: {istio: {gateway: none, inject: [default]}}"),
			"addons.istio.inject[0]: ...runs on Fargate",
		},
	}, false)
}

func TestWhatPodNetworksRuleOut(t *testing.T) {
	network := func(text string) string { return "network: {zones: [us-west-2a, us-west-2b], " + text + "}" }
	ipv6, pods := network("ipv6: true"), network("podCidr: 100.64.0.0/16")
	requireOneFault(t, map[string]faultCase{
		"too large":     {sections(network("podCidr: 100.64.0.0/10")), "network.podCidr: ...not a usable size"},
		"in the VPC":    {sections(network("podCidr: 10.0.0.0/20")), "network.podCidr: ...overlaps"},
		"another block": {sections(network("podCidr: 192.168.0.0/16")), "network.podCidr: ...does not add to a VPC"},
		"both":          {sections(network("podCidr: 100.64.0.0/16, ipv6: true")), "network.podCidr: ...does not combine"},
		"Services among pods": {
			sections(network("podCidr: 10.8.0.0/16"), cluster("serviceCidr: 10.8.0.0/20")), "cluster.serviceCidr: ...the pods'",
		},
		"Services on IPv6":     {sections(ipv6, cluster("serviceCidr: 172.20.0.0/16")), "cluster.serviceCidr: ...EKS picks"},
		"IPv6 callers on IPv4": {sections(cluster(`publicAccessCidrs: ["2001:db8::/32"]`)), "cluster.publicAccessCidrs[0]: ...not an IPv4 range"},
		"before Nitro":         {sections(ipv6, group("instanceTypes: [t2.large], max: 1")), "nodeGroups.b.instanceTypes[0]: ...Nitro"},
		"Lustre on IPv6":       {sections(ipv6, "lustre: {}"), "lustre: ...IPv6"},
		"instance targets":     {sections(ipv6, "addons: {istio: {gateway: internal}}"), "addons.istio.gateway: ...loadBalancerController"},
		"Windows on IPv6":      {sections(ipv6, small("os: windows")), "nodeGroups.b.os: ...IPv6"},
		"Windows with podCidr": {sections(pods, small("os: windows")), "nodeGroups.b.os: ...podCidr"},
	}, false)
}

func TestWhatWindowsRulesOut(t *testing.T) {
	const role = "instanceTypes: [m7i.large], min: 1, roleArn: 'arn:aws:iam::123456789012:role/nodes'"
	requireOneFault(t, map[string]faultCase{
		"self-managed":   {selfManaged("os: windows"), "nodeGroups.b.os: ...managed groups only"},
		"arm64":          {sections(group("instanceTypes: [m7g.large], max: 1, os: windows")), "nodeGroups.b.instanceTypes: ...x86_64"},
		"a small disk":   {managed("os: windows, diskGiB: 30"), "nodeGroups.b.diskGiB: ...50"},
		"an image":       {managed("os: windows, imageId: ami-0123456789abcdef0"), "nodeGroups.b.imageId: cannot be set for Windows"},
		"bash":           {managed(`os: windows, userData: "#!/bin/bash\ntrue"`), "nodeGroups.b.userData: ...PowerShell"},
		"a second start": {managed("os: windows, userData: Start-EKSBootstrap.ps1"), "nodeGroups.b.userData: ...remove the call"},
		"a release":      {managed("os: windows, windowsRelease: 2016"), "nodeGroups.b.windowsRelease: ...2019"},
		"on Linux":       {managed("windowsRelease: 2022"), "nodeGroups.b.windowsRelease: has no effect"},
		"2025 too early": {
			append(managed("os: windows, windowsRelease: 2025"), `cluster: {version: "1.34"}`), "nodeGroups.b.windowsRelease: ...no image",
		},
		"no Linux": {
			sections("nodeGroups: {w: {instanceTypes: [m7i.large], min: 1, os: windows, taints: []}}"), "nodeGroups: ...one Linux group",
		},
		"a shared role": {sections("nodeGroups: {a: {" + role + "}, w: {os: windows, " + role + "}}"), "nodeGroups.w.roleArn: ...or Windows"},
	}, false)
}

func TestTheTerminationHandlerRefusesNothingByDefault(t *testing.T) {
	const sealed = "network: {zones: [us-west-2a, us-west-2b], nat: none}"
	spot := func(more ...string) []string { return append(selfManaged("spot: true"), more...) }
	requireOneFault(t, map[string]faultCase{
		"no NAT":    {spot(sealed), "nodeGroups.b.spot: ...not drained"},
		"no egress": {spot(cluster("egressCidrs: [10.8.0.0/16]")), "nodeGroups.b.spot: ...not drained"},
	}, true)
	requireOneFault(t, map[string]faultCase{
		"asked for": {spot(sealed, "addons: {nodeTerminationHandler: {enabled: true}}"), "addons.nodeTerminationHandler: pulls its images"},
	}, false)

	const own = "charts: {mine: {chart: aws-node-termination-handler, repository: 'oci://example.com/helm', version: 0.27.0}}"
	for name, c := range map[string]struct {
		sections  []string
		installed bool
	}{
		"self-managed Spot": {spot(), true},
		"with a mirror":     {spot(sealed, "imageMirror: registry.example/mirror"), true},
		"managed Spot":      {managed("spot: true"), false},
		"the user's own":    {spot(own), false},
	} {
		platform, faults := config.Load(synth.Project(t, edited(c.sections...)))
		synth.Must(t, faults.Err())
		if got := slices.Contains(platform.Resolve().AddonNames(), "nodeTerminationHandler"); got != c.installed {
			t.Errorf("%s: installed is %t", name, got)
		}
	}
}
