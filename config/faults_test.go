package config_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

// sound has one section on each line, so that a case can replace whole sections.
const sound = `name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.36"}
nodeGroups: {a: {instanceTypes: [m7i.large], min: 1}}
`

// edited returns sound with the given sections in place of its own. A key alone removes its section.
func edited(sections ...string) string {
	text := sound
	if slices.ContainsFunc(sections, func(section string) bool { return strings.HasPrefix(section, "hyperpod:") }) &&
		!slices.ContainsFunc(sections, func(section string) bool { return strings.HasPrefix(section, "cluster") }) {
		text = strings.Replace(text, "1.36", "1.35", 1) // the newest that HyperPod is known to support
	}
	for _, section := range sections {
		key, _, hasValue := strings.Cut(section, ":")
		for line := range strings.Lines(sound) {
			if strings.HasPrefix(line, key+":") {
				text = strings.Replace(text, line, "", 1)
			}
		}
		if hasValue {
			text += section + "\n"
		}
	}
	return text
}

func cluster(options string) string { return `cluster: {version: "1.36", ` + options + "}" }

func group(options string) string {
	return "nodeGroups: {a: {instanceTypes: [m7i.large], min: 1}, b: {" + options + "}}"
}

func small(options string) string { return group("instanceTypes: [m7i.large], min: 1, " + options) }

type faultCase struct {
	sections []string
	// want is the start of the one fault, from its path on; ... stands for anything.
	want string
}

func sections(texts ...string) []string { return texts }

func requireOneFault(t *testing.T, cases map[string]faultCase, warning bool) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			platform, faults := config.Load(synth.Project(t, edited(c.sections...)))
			faults = withoutAgedVersion(faults)
			if len(faults) != 1 || faults[0].Warning != warning || (platform != nil) != warning {
				t.Fatalf("got %q", faults)
			}
			got := faults[0]
			if got.Line == 0 || got.Remedy == "" {
				t.Errorf("no line or no remedy: %s", got)
			}
			got.File, got.Line, got.Warning = "", 0, false
			rest := got.String()
			for i, part := range strings.Split(c.want, "...") {
				before, after, found := strings.Cut(rest, part)
				if !found || i == 0 && before != "" {
					t.Fatalf("got  %s\nwant %s", got, c.want)
				}
				rest = after
			}
		})
	}
}

// withoutAgedVersion keeps the tests from depending on the date.
func withoutAgedVersion(faults fault.List) (kept fault.List) {
	for _, f := range faults {
		if !f.Warning || !strings.HasPrefix(f.Problem, "left support") && !strings.HasPrefix(f.Problem, "has left standard support") {
			kept = append(kept, f)
		}
	}
	return kept
}

const role = "arn:aws:iam::123456789012:role/ops"

func TestPlatformMistakes(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"no name":            {sections("name"), "name: is missing"},
		"path in name":       {sections("name: ../other"), `name: "../other" is not a valid name`},
		"zone as region":     {sections("region: us-west-2a"), `region: "us-west-2a" is not an AWS region`},
		"short account":      {sections("account: 1234"), `account: "1234" is not an AWS account id`},
		"role by name":       {sections("assumeRole: deploy"), `assumeRole: "deploy" is not the ARN`},
		"reserved tag":       {sections(`tags: {"aws:team": x}`), `tags["aws:team"]: ...reserves`},
		"cluster tag":        {sections(`tags: {kubernetes.io/cluster/demo: owned}`), `tags[...breaks load balancers`},
		"bucket as URL":      {sections("state: {s3: {bucket: s3://state}}"), `state.s3.bucket: "s3://state"`},
		"mirror as URL":      {sections("imageMirror: https://registry.example"), "imageMirror: ...without https://"},
		"unknown key":        {sections("nodegroups: {}"), `nodegroups: ...nodeGroups`},
		"retired but needed": {sections("retire: [nodes]"), `retire[0]: "nodes" is still needed`},
		"no cluster":         {sections("cluster"), "cluster: is missing"},
	}, false)
}

func TestNetworkMistakes(t *testing.T) {
	network := func(options string) []string {
		return sections("network: {zones: [us-west-2a, us-west-2b], " + options + "}")
	}
	const subnets = "privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}"
	requireOneFault(t, map[string]faultCase{
		"no zones":          {sections("network"), "network.zones: is missing...us-west-2a or usw2-az1"},
		"foreign zone":      {sections("network: {zones: [us-west-2a, us-east-1b]}"), `network.zones[1]: "us-east-1b" is not in us-west-2`},
		"foreign zone id":   {sections("network: {zones: [usw2-az1, use1-az1]}"), `network.zones[1]: "use1-az1" is not in us-west-2`},
		"names and ids":     {sections("network: {zones: [us-west-2a, usw2-az2]}"), "network.zones[1]: ...mixes"},
		"repeated zone":     {sections("network: {zones: [us-west-2a, us-west-2b, us-west-2a]}"), "network.zones[2]: ...twice"},
		"host bits":         {network("cidr: 10.0.1.0/16"), "network.cidr: ...write 10.0.0.0/16"},
		"tiny range":        {network("cidr: 10.0.0.0/24"), "network.cidr: .../16 to /22"},
		"IPv6":              {network(`cidr: "fd00::/48"`), "network.cidr: ...not an IPv4 range"},
		"nat":               {network("nat: perzone"), `network.nat: ...did you mean "perZone"`},
		"retention":         {network("flowLogs: {retentionDays: 45}"), "network.flowLogs.retentionDays: ...use 30 or 60"},
		"no VPC id":         {network("existing: {" + subnets + "}"), "network.existing.vpcId: is missing"},
		"existing and logs": {network("flowLogs: true, existing: {vpcId: vpc-00000001, " + subnets + "}"), "network.flowLogs: cannot be added"},
		"no public subnets": {append(network("existing: {vpcId: vpc-00000001, "+subnets+"}"), small("subnets: public")), "nodeGroups.b.subnets: ...does not have"},
	}, false)
}

func TestClusterMistakes(t *testing.T) {
	access := func(entries string) []string { return sections(cluster("access: {" + entries + "}")) }
	requireOneFault(t, map[string]faultCase{
		"no version":        {sections("cluster: {}"), "cluster.version: is missing"},
		"ancient version":   {sections("cluster: {version: 1.15}"), `cluster.version: "1.15" is older`},
		"patch version":     {sections("cluster: {version: 1.36.2}"), `cluster.version: "1.36.2" is not a minor version`},
		"one zone":          {sections("network: {zones: [us-west-2a]}"), "cluster.zones: ...EKS needs two"},
		"barred zone":       {sections("region: us-east-1", "network: {zones: [use1-az1, use1-az3, use1-az4]}"), `cluster.zones[1]: "use1-az3" cannot hold`},
		"zone not in VPC":   {sections(cluster("zones: [us-west-2a, us-west-2c]")), `cluster.zones[1]: "us-west-2c" has no private subnet`},
		"services overlap":  {sections(cluster("serviceCidr: 10.0.128.0/20")), "cluster.serviceCidr: ...overlaps the VPC's 10.0.0.0/16"},
		"public services":   {sections(cluster("serviceCidr: 100.64.0.0/16")), "cluster.serviceCidr: ...not a range that EKS accepts"},
		"private as public": {sections(cluster("publicAccessCidrs: [192.168.0.0/24]")), "cluster.publicAccessCidrs[0]: ...privateAccessCidrs"},
		"egress address":    {sections(cluster("egressCidrs: [192.168.0.7]")), "cluster.egressCidrs[0]: ...192.168.0.7/32"},
		"bare address":      {sections(cluster("publicAccessCidrs: [203.0.113.7]")), "cluster.publicAccessCidrs[0]: ...203.0.113.7/32"},
		"proxy":             {sections(cluster(`proxyUrl: "localhost:1080"`)), "cluster.proxyUrl: ...socks5://"},
		"two entries":       {access(`x: {principal: "` + role + `", policy: view}, y: {principal: "` + role + `", policy: edit}`), "cluster.access.y.principal: ...already has the entry x"},
		"session ARN":       {access(`x: {principal: "arn:aws:sts::123456789012:assumed-role/ops/me", policy: view}`), "cluster.access.x.principal: ...name its role"},
		"system group":      {access(`x: {principal: "` + role + `", groups: ["system:masters"]}`), "cluster.access.x.groups[0]: ...clusterAdmin"},
		"empty grant":       {access(`x: {principal: "` + role + `"}`), "cluster.access.x.policy: is missing"},
		"node role listed":  {append(access(`x: {principal: "`+role+`", policy: view}`), small(`roleArn: "`+role+`"`)), "nodeGroups.b.roleArn: ...already admitted by cluster.access.x"},
	}, false)
}

func TestNodeMistakes(t *testing.T) {
	efa := func(options string) []string {
		return sections(group("instanceTypes: [g6e.12xlarge], min: 1, efa: true, " + options))
	}
	requireOneFault(t, map[string]faultCase{
		"no types":         {sections(group("min: 1")), "nodeGroups.b.instanceTypes: lists 0"},
		"ARM with x86":     {sections(group("min: 1, instanceTypes: [m7i.large, m7g.large]")), `nodeGroups.b.instanceTypes[1]: "m7g.large" is arm64, but m7i.large is x86_64`},
		"GPU with plain":   {sections(group("min: 1, instanceTypes: [g5.xlarge, m7i.large]")), "nodeGroups.b.instanceTypes[1]: ...x86_64 with nvidia"},
		"SageMaker type":   {sections(group("min: 1, instanceTypes: [ml.g5.xlarge]")), "nodeGroups.b.instanceTypes[0]: ...write g5.xlarge"},
		"no size":          {sections(group("instanceTypes: [m7i.large]")), "nodeGroups.b.max: leaves no room"},
		"min above max":    {sections(group("instanceTypes: [m7i.large], min: 4, max: 2")), `nodeGroups.b.min: "4" exceeds max 2`},
		"desired":          {sections(small("max: 3, desired: 5")), "nodeGroups.b.desired: ...use 1 to 3"},
		"all tainted":      {sections(`nodeGroups: {a: {instanceTypes: [m7i.large], min: 1, taints: ["x=y:NoSchedule"]}}`), "nodeGroups: ...coredns has nowhere"},
		"all empty":        {sections(`nodeGroups: {a: {instanceTypes: [m7i.large], max: 3}}`), "nodeGroups: ...coredns has nowhere"},
		"add-on, no nodes": {sections("nodeGroups", "addons: {ebsCsi: true}"), "nodeGroups: is missing"},
		"taint effect":     {sections(small(`taints: ["x=y:NO_SCHEDULE"]`)), `nodeGroups.b.taints[0]: ...did you mean "NoSchedule"`},
		"taint form":       {sections(small(`taints: ["x=y"]`)), "nodeGroups.b.taints[0]: ...is not a taint"},
		"role label":       {sections(small("labels: {node-role.kubernetes.io/worker: x}")), "nodeGroups.b.labels[...reserved prefix"},
		"label text":       {sections(small(`labels: {a: "${b},c=d"}`)), "nodeGroups.b.labels.a: ...not a valid Kubernetes label value"},
		"bootstrap.sh":     {sections(small(`userData: "#!/bin/bash\n/etc/eks/bootstrap.sh demo"`)), "nodeGroups.b.userData: ...AL2023 does not have"},
		"no shebang":       {sections(small(`userData: "yum install -y git"`)), "nodeGroups.b.userData: ...#!/bin/bash"},
		"long script":      {sections(small(`userData: "#!/bin/sh\n` + strings.Repeat("x", 16000) + `"`)), "nodeGroups.b.userData: ...16 KiB"},
		"script as TOML":   {sections(small(`os: bottlerocket, userData: "#!/bin/sh\necho hi"`)), "nodeGroups.b.userData: ...runs no scripts"},
		"AL2":              {sections(small("os: al2")), "nodeGroups.b.os: ...al2023"},
		"EFA across zones": {efa(""), "nodeGroups.b.zones: ...cannot cross"},
		"EFA in public":    {efa("zones: [us-west-2a], subnets: public"), "nodeGroups.b.subnets: ...private"},
		"EFA lacking":      {sections(small("efa: true, zones: [us-west-2a]")), "nodeGroups.b.instanceTypes[0]: ...not known to have EFA"},
		"reserved spot":    {sections(small("spot: true, capacityReservationId: cr-00000001, zones: [us-west-2a]")), "nodeGroups.b.spot: "},
		"reserved zones":   {sections(small("capacityReservationId: cr-00000001")), "nodeGroups.b.capacityReservationId: ...one zone"},
		"shared role":      {sections(`nodeGroups: {a: {instanceTypes: [m7i.large], min: 1, roleArn: "` + role + `"}, b: {selfManaged: true, instanceTypes: [m7i.large], min: 1, roleArn: "` + role + `"}}`), "nodeGroups.b.roleArn: ...nodeGroups.a"},
	}, false)
}

func TestChartMistakes(t *testing.T) {
	charts := func(entries string) []string { return sections("charts: {" + entries + "}") }
	requireOneFault(t, map[string]faultCase{
		"missing folder":    {charts("a: {chart: ./charts/helo}"), `charts.a.chart: "./charts/helo" does not exist`},
		"not a chart":       {charts("a: {chart: ./charts}"), "charts.a.chart: ...no Chart.yaml"},
		"beside the state":  {charts("a: {chart: .}"), "charts.a.chart: ...a folder of its own"},
		"repository prefix": {charts("a: {chart: bitnami/redis}"), "charts.a.chart: ...does not say where"},
		"unpinned":          {charts("a: {chart: redis, repository: https://charts.example}"), "charts.a.version: is missing"},
		"version range":     {charts("a: {chart: oci://registry.example/redis, version: ^1.0.0}"), "charts.a.version: ...exact"},
		"release name":      {charts("My_App: {chart: ./charts/hello}"), "charts.My_App: ...lower-case"},
		"unknown namespace": {append(charts("a: {chart: ./charts/hello, namespace: app}"), "namespaces: {apps: {}}"), "charts.a.namespace: ...did you mean apps"},
		"unknown after":     {charts("a: {chart: ./charts/hello, after: [ebsCsi]}"), "charts.a.after[0]: ...no chart or add-on"},
		"cycle":             {charts("a: {chart: ./charts/hello, after: [b]}, b: {chart: ./charts/hello, after: [a]}"), `charts.a.after: "a -> b -> a" is a cycle`},
		"add-on version":    {sections("addons: {ebsCsi: {version: newest}}"), "addons.ebsCsi.version: "},
	}, false)
}

func TestWarnings(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"unknown type":    {sections(group("min: 1, instanceTypes: [m12g.large]")), "nodeGroups.b.instanceTypes[0]: ...taken to be arm64...instanceFacts"},
		"new version":     {sections("cluster: {version: 1.99}"), "cluster.version: ...newer"},
		"retired unknown": {sections("retire: [addon]"), "retire[0]: ...if you meant addons"},
		"odd tag":         {sections(`tags: {a: "${b}"}`), "tags.a: ...IAM refuses"},
	}, true)
}

func TestAllFaultsComeTogetherWithTheirPlaces(t *testing.T) {
	file := synth.Project(t, `name: demo
region: us-west-2
network:
  zones: [us-west-2a, us-west-2b]
  nat: double
cluster:
  vresion: "1.36"
nodeGroups:
  a:
    instanceTypes: [m7i.large]
    min: 4
    max: 2
    diskGiB: 20GiB
`)
	_, faults := config.Load(file)
	want := []string{":5:8: network.nat: \"double\"", ":7:3: cluster.vresion:", ":11:10: nodeGroups.a.min: \"4\"", ":13:14: nodeGroups.a.diskGiB: \"20GiB\""}
	if len(faults) != len(want) {
		t.Fatalf("got %q", faults)
	}
	for i, start := range want {
		if !strings.HasPrefix(faults[i].String(), file+start) {
			t.Errorf("got %s, want %s", faults[i], start)
		}
	}
}

func TestExamplesAskOnlyForAnAddress(t *testing.T) {
	for _, name := range synth.Examples(t) {
		if _, faults := config.Load(synth.Root("examples", name+".yaml")); slices.ContainsFunc(withoutAgedVersion(faults), func(f fault.Fault) bool {
			return f.Value != check.PlaceholderCidr
		}) {
			t.Errorf("%s: %q", name, faults)
		}
	}
}

func TestShortForms(t *testing.T) {
	for _, addons := range []string{"addons:\n  ebsCsi:", "addons: {ebsCsi: true}", "addons: {ebsCsi: {}}"} {
		platform, faults := config.Load(synth.Project(t, edited("cluster: {version: 1.30}", "account: 012345678901", addons)))
		synth.Must(t, faults.Err())
		if platform.Cluster.Version != "1.30" || platform.Account != "012345678901" || platform.Addons.EbsCsi == nil {
			t.Errorf("%s: got %+v", addons, platform)
		}
	}
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	file := synth.Project(t, edited("charts: {a: {chart: ./charts/hello}}"))
	t.Chdir(t.TempDir())
	platform, faults := config.Load(file)
	synth.Must(t, faults.Err())
	_, err := os.Stat(platform.Charts["a"].Chart + "/Chart.yaml")
	synth.Must(t, err)
}
