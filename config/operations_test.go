package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func teams(text string) []string {
	return sections(hyperPod("teams: {"+text+"}, ", "instanceType: ml.g5.8xlarge, count: 2"))
}

// lifecycleFolder returns a cluster whose onCreate is a folder with pairs of names and texts.
func lifecycleFolder(t *testing.T, namesAndTexts ...string) []string {
	dir := t.TempDir()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		synth.Must(t, os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o644))
	}
	return sections(hyperPod(`onCreate: "`+dir+`", `, "instanceType: ml.g5.8xlarge"))
}

func TestMistakesInSharingHyperPod(t *testing.T) {
	const one = "{quota: {ml.g5.8xlarge: 1}"
	requireOneFault(t, map[string]faultCase{
		"quotas beyond the machines": {teams("a: " + one + "}, b: {quota: {ml.g5.8xlarge: 2}}"), "hyperpod.teams.b.quota...quotas to 3, and the cluster has 2"},
		"a type that is not there":   {teams("a: {quota: {ml.g5.4xlarge: 1}}"), "hyperpod.teams.a.quota...not the type of any"},
		"no quota":                   {teams("a: {}"), "hyperpod.teams.a.quota: ...0 instance types"},
		"a capital":                  {teams("Vision: " + one + "}"), "hyperpod.teams.Vision: ...lower-case"},
		"no borrowing":               {teams("a: " + one + ", borrowLimit: 0}"), "hyperpod.teams.a.borrowLimit: ...sharing: lend"},
		"a limit for a lender":       {teams("a: " + one + ", sharing: lend, borrowLimit: 10}"), "hyperpod.teams.a.borrowLimit: ...no effect"},
		"Spot with a plan": {
			gpuGroup(`spot: true, trainingPlanArn: "arn:aws:sagemaker:us-west-2:123456789012:training-plan/a"`), "hyperpod.instanceGroups.a.spot: ...training plan",
		},
		"Spot, not continuous":   {sections(hyperPod("continuousProvisioning: false, ", "instanceType: ml.g5.8xlarge, spot: true")), "hyperpod.continuousProvisioning: ...Spot"},
		"a sample with no claim": {sections(hyperPod("sample: true, ", "instanceType: ml.g5.8xlarge")), "hyperpod.sample: ...needs a claim"},
		"a folder with no entry": {lifecycleFolder(t, "start.sh", "#!/bin/bash\n"), "hyperpod.onCreate: ...whose on_create.sh"},
		"a file that it lacks":   {lifecycleFolder(t, "on_create.sh", "#!/bin/bash\nbash ./a.sh\nbash ./b.sh\n", "a.sh", ""), "hyperpod.onCreate: ...b.sh on line 3, which is not in its folder"},
		"a slip in a helper":     {lifecycleFolder(t, "on_create.sh", "#!/bin/bash\n", "a.sh", "#!/bin/bash\r\nif true; then\r\n"), "hyperpod.onCreate: ...a.sh...syntax error"},
		"one claim, two file systems": {
			sections("lustre: {claims: [default/a]}", "lustreFileSystems: {more: {claims: [default/a]}}"), "lustreFileSystems.more.claims[0]: ...of lustre too",
		},
		"a further size": {sections("lustreFileSystems: {more: {capacityGiB: 3600}}"), "lustreFileSystems.more.capacityGiB: ...2400"},
	}, false)
}

// withJob returns a Nomad section with more options, and one job with more in it.
func withJob(t *testing.T, options, variables, body string) []string {
	file := filepath.Join(t.TempDir(), "job.hcl")
	synth.Must(t, os.WriteFile(file, []byte(variables+"\njob \"web\" {\n"+body+"\n}\n"), 0o644))
	return nomad(options + `jobs: ["` + file + `"]`)
}

const bridged = "group \"g\" {\n network {\n mode = \"bridge\"\n }\n}"

func TestMistakesInOperatingNomad(t *testing.T) {
	const number = "variable \"size\" {\n type = number\n default = 1\n}"
	const large = "node_pool = \"small\"\ngroup \"g\" {\n task \"t\" {\n driver = \"docker\"\n resources {\n memory = 6000\n }\n }\n}"
	requireOneFault(t, map[string]faultCase{
		"a pool named all":        {nomad("nodePools: {all: {}}"), "nomad.nodePools.all: ...has already"},
		"Spot servers":            {nomad("servers: {spot: true}"), "nomad.servers.spot: ...only for clients"},
		"a pool that is not":      {withJob(t, "nodePools: {batch: {}}, ", "", `node_pool = "bacth"`), "nomad.jobs[0]: ...node pool bacth...batch"},
		"too large for its pool":  {withJob(t, "nodePools: {small: {instanceType: c7i.large}}, ", "", large), "nomad.jobs[0]: ...nodePools.small.instanceType"},
		"bridge switched off":     {withJob(t, "clients: {bridge: false}, ", "", bridged), "nomad.jobs[0]: ...clients.bridge"},
		"values of no job":        {withJob(t, "jobVariables: {wbe: {size: 1}}, ", number, ""), "nomad.jobVariables.wbe: ...not the name of a job"},
		"a variable that is not":  {withJob(t, "jobVariables: {web: {m: 1}}, ", number, ""), "nomad.jobVariables.web.m: ...not a variable"},
		"a value of another type": {withJob(t, "jobVariables: {web: {size: many}}, ", number, ""), "nomad.jobVariables.web.size: ...type"},
		"a value that counts": {
			withJob(t, "jobVariables: {web: {size: 9}}, ", number, "group \"g\" {\n count = var.size\n constraint {\n distinct_hosts = true\n }\n}"), "nomad.jobs[0]: ...for 9 allocations",
		},
		"public, for nobody": {
			nomad(`ingress: {scheme: public, certificateArn: "arn:aws:acm:us-west-2:123456789012:certificate/a"}`), "nomad.ingress.cidrs: ...nobody",
		},
		"a far certificate":  {nomad(`ingress: {certificateArn: "arn:aws:acm:eu-west-1:123456789012:certificate/a"}`), "nomad.ingress.certificateArn: ...region"},
		"ingress in no pool": {nomad("ingress: {nodePool: edge}"), "nomad.ingress.nodePool: ...not a pool"},
		"no retention":       {nomad("backups: {retentionDays: 0}"), "nomad.backups.retentionDays: ...out of range"},
		"a policy's slip":    {nomad(`aclPolicies: {a: {rules: 'namespace "*" { policy = "raed" }'}}`), "nomad.aclPolicies.a.rules: ...raed...read"},
		"a policy's absence": {nomad("aclPolicies: {a: {}}"), "nomad.aclPolicies.a: ...needs its rules"},
	}, false)
}

func TestOnlyClientsThatNeedThemGetTheCNIPlugins(t *testing.T) {
	for want, section := range map[bool][]string{true: withJob(t, "", "", bridged), false: withJob(t, "", "", "")} {
		userData := synth.Platform(t, edited(section...)).Stack("nomad").One("local.nomad_clients_user-data*").Text()
		if strings.Contains(userData, "cni-plugins") != want {
			t.Errorf("want the plugins to be there: %t", want)
		}
	}
}
