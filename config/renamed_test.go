package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/input/yamlfile"
	"github.com/drydock/drydock/stacks"
	"github.com/drydock/drydock/test/synth"
)

// named has one of each kind of named entry. <old|new> is a name, and <old> the place for renamedFrom.
const named = `name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster:
  version: "1.35"
  access: {<web|site>: {<web> principal: "arn:aws:iam::123456789012:role/web", policy: view}}
nodeGroups:
  <a|b>: {<a> instanceTypes: [m7i.large], min: 1}
  <b|a>: {<b> instanceTypes: [m7g.large], min: 1, selfManaged: true}
hyperpod: {instanceGroups: {<gpu|train>: {<gpu> instanceType: ml.g5.8xlarge}}}
lustre: {sample: true, claims: [default/shared], repositories: {<data|sets>: {<data> prefix: in}, more: {}}}
identities: {<reader|viewer>: {<reader> policies: [AmazonS3ReadOnlyAccess]}}
charts:
  <db|pg>: {<db> chart: ./charts/hello, identity: <reader|viewer>}
  app: {chart: ./charts/hello, after: [<db|pg>]}
nomad: {sample: true, efs: {volumes: {<cache|tmp>: {<cache> uid: 1}, logs: {}}}}
`

var namePair, oldName = regexp.MustCompile(`<(\w+)\|(\w+)>`), regexp.MustCompile(`<(\w+)>`)

func beforeRenaming() string {
	return oldName.ReplaceAllString(namePair.ReplaceAllString(named, "$1"), "")
}

func afterRenaming() string {
	return oldName.ReplaceAllString(namePair.ReplaceAllString(named, "$2"), "renamedFrom: $1,")
}

func requireSameStacks(t *testing.T, want, got string) {
	t.Helper()
	if diff := cmp.Diff(stackFiles(t, want), stackFiles(t, got)); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

func stackFiles(t *testing.T, dir string) map[string][]string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "stacks", "*", "cdk.tf.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no stacks in %s: %v", dir, err)
	}
	stacks := map[string][]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		synth.Must(t, err)
		stacks[filepath.Base(filepath.Dir(file))] = strings.Split(string(text), "\n")
	}
	return stacks
}

func TestARenameChangesNoResource(t *testing.T) {
	requireSameStacks(t, synth.Platform(t, beforeRenaming()).Dir, synth.Platform(t, afterRenaming()).Dir)
}

func TestLoadGivesRealNamesAndTheirPlaces(t *testing.T) {
	platform, faults := config.Load(synth.Project(t, afterRenaming()))
	synth.Must(t, faults.Err())
	want := map[string]string{
		"charts.db": "charts.pg", "nodeGroups.a": "nodeGroups.b", "nodeGroups.b": "nodeGroups.a", "identities.reader": "identities.viewer",
		"cluster.access.web": "cluster.access.site", "hyperpod.instanceGroups.gpu": "hyperpod.instanceGroups.train",
		"lustre.repositories.data": "lustre.repositories.sets", "nomad.efs.volumes.cache": "nomad.efs.volumes.tmp",
	}
	if diff := cmp.Diff(want, platform.Resolve().Renamed); diff != "" || platform.Charts["db"].Identity != "reader" || platform.Charts["app"].After[0] != "db" {
		t.Errorf("%+v (-want +got):\n%s", platform.Charts, diff)
	}
}

// unresolved returns the platform as a Go caller would fill it in.
func unresolved(t *testing.T, text string) *config.Platform {
	t.Helper()
	file := synth.Project(t, text)
	t.Chdir(filepath.Dir(file))
	platform, _, faults := yamlfile.Read[config.Platform](file)
	synth.Must(t, faults.Err())
	platform.Dir = filepath.Dir(file)
	return &platform
}

func TestComposeResolvesRenames(t *testing.T) {
	compose := func(text string) string {
		dir := t.TempDir()
		app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &dir, StackTraces: new(false)})
		_, err := stacks.Compose(app, unresolved(t, text), stacks.Places{})
		synth.Must(t, err)
		app.Synth()
		return dir
	}
	requireSameStacks(t, compose(beforeRenaming()), compose(afterRenaming()))
}

func TestConstructsResolveRenames(t *testing.T) {
	build := func(text string) string {
		p := unresolved(t, text)
		return synth.Constructs(t, func(stack cdktf.TerraformStack) error {
			_, err := stacks.NewAwsProvider(stack, "aws", stacks.AwsProviderProps{Region: p.Region})
			synth.Must(t, err)
			network, err := constructs.NewNetwork(stack, "network", constructs.NetworkProps{Name: p.Name, Region: p.Region, NetworkOptions: p.Network.NetworkOptions})
			synth.Must(t, err)
			eks, err := constructs.NewEksCluster(stack, "eks", constructs.EksClusterProps{Name: p.Name, Region: p.Region, Vpc: network.Vpc, EksClusterOptions: *p.Cluster})
			synth.Must(t, err)
			for name, options := range p.Identities {
				options.Existing = true
				_, err = constructs.NewWorkloadIdentity(stack, name, constructs.WorkloadIdentityProps{Cluster: eks.Cluster, WorkloadIdentityOptions: options})
				synth.Must(t, err)
			}
			_, err = constructs.NewHyperPodStorage(stack, "lustre", constructs.HyperPodStorageProps{
				Name: p.Name, Vpc: network.Vpc, Sample: true, HyperPodStorageOptions: p.Lustre.HyperPodStorageOptions,
			})
			synth.Must(t, err)
			_, err = constructs.NewNomadEfs(stack, "efs", constructs.NomadEfsProps{Name: p.Name, Vpc: network.Vpc, NomadEfsOptions: *p.Nomad.Efs})
			if _, kept := p.HyperPod.WithDefaults(p.Name, network.Vpc).InstanceGroups["gpu"]; !kept {
				t.Error("the instance group has lost its name")
			}
			return err
		}).Dir
	}
	requireSameStacks(t, build(beforeRenaming()), build(afterRenaming()))
}

func TestFaultsOfRenames(t *testing.T) {
	const chart = "chart: ./charts/hello"
	requireOneFault(t, map[string]faultCase{
		"the old key is in use": {sections("charts: {db: {" + chart + "}, pg: {renamedFrom: db, " + chart + "}}"), `charts.pg.renamedFrom: "db" ...of the entry db`},
		"two heirs":             {sections("identities: {a: {renamedFrom: c}, b: {renamedFrom: c}}"), `identities.b.renamedFrom: "c" ...of the entry a`},
		"in a section":          {sections("lustre: {repositories: {a: {}, b: {renamedFrom: a}}}"), `lustre.repositories.b.renamedFrom: "a"`},
		"a namespace":           {sections("namespaces: {b: {renamedFrom: a}}"), "namespaces.b.renamedFrom: ...cannot rename a namespace"},
		"empty":                 {sections("charts: {pg: {renamedFrom: , " + chart + "}}"), "charts.pg.renamedFrom: is empty"},
		"after the old key":     {sections("charts: {a: {after: [db], " + chart + "}, pg: {renamedFrom: db, " + chart + "}}"), `charts.a.after[0]: "db" ...write pg`},
		"the old identity":      {sections("identities: {b: {renamedFrom: a}}", "charts: {c: {identity: a, "+chart+"}}"), `charts.c.identity: "a" ...write b`},
		"an add-on's key":       {sections("charts: {coredns: {renamedFrom: dns, " + chart + "}}"), `charts.coredns: ...choose another key`},
		"under the new key":     {sections(small("renamedFrom: old, diskGiB: 1")), `nodeGroups.b.diskGiB: "1"`},
		"a malformed old name":  {sections("charts: {pg: {renamedFrom: D_B, " + chart + "}}"), `charts.pg: "D_B" is not a valid name`},
	}, false)
}
