package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

func nomad(options string) []string { return sections("nomad: {" + options + "}") }

func efs(options string) []string { return nomad("efs: {volumes: {data: {}}, " + options + "}") }

func volume(options string) []string { return nomad("efs: {volumes: {data: {" + options + "}}}") }

// withJobs returns a cluster with the volume "data" and a file for each text.
func withJobs(t *testing.T, texts ...string) []string {
	var files []string
	for _, text := range texts {
		file := filepath.Join(t.TempDir(), "job.hcl")
		synth.Must(t, os.WriteFile(file, []byte(text), 0o644))
		files = append(files, file)
	}
	return nomad(`efs: {volumes: {data: {}}}, jobs: ["` + strings.Join(files, `", "`) + `"]`)
}

// claiming returns a job that is sound until pairs of old and new text are replaced.
func claiming(oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(`job "web" {
  type = "service"
  group "web" {
    count = 1
    volume "v" {
      type            = "csi"
      source          = "data"
      access_mode     = "single-node-writer"
      attachment_mode = "file-system"
      mount_options {
        mount_flags = ["iam"]
      }
    }
  }
}`)
}

const (
	ownNetwork = "network: {zones: [us-west-2a, us-west-2b], existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}}}"
	ownClients = `existing: {roleArn: "arn:aws:iam::123456789012:role/clients", securityGroupId: sg-00000001}`
)

func TestNomadMistakes(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"even quorum":        {nomad("servers: {count: 2}"), `nomad.servers.count: "2" ...1, 3 or 5`},
		"negative clients":   {nomad("clients: {count: -1}"), "nomad.clients.count: ...out of range"},
		"SageMaker type":     {nomad("clients: {instanceType: ml.m5.large}"), "nomad.clients.instanceType: ...write m5.large"},
		"unknown zone":       {nomad("servers: {zones: [us-west-2c]}"), "nomad.servers.zones[0]: ...no private subnet"},
		"unknown version":    {nomad("version: 2.0.5"), "nomad.version: ...sha256.x86_64"},
		"not a version":      {nomad(`version: "1.11.3'; id"`), "nomad.version: ...not a version"},
		"short checksum":     {nomad("sha256: {x86_64: abc}"), "nomad.sha256.x86_64: ...SHA-256"},
		"sample, no volume":  {nomad("sample: true"), "nomad.sample: ...needs a volume"},
		"no way out":         {append(nomad(""), sealed), "network.nat: ...download Nomad"},
		"no mount target":    {nomad("clients: {zones: [us-west-2b]}, efs: {zone: us-west-2a, volumes: {data: {}}}"), "nomad.clients.zones[0]: ...no mount target"},
		"zone of no subnet":  {efs("zone: us-west-2c"), "nomad.efs.zone: ...no private subnet"},
		"no volumes":         {nomad("efs: {}"), "nomad.efs.volumes: lists 0"},
		"maxIO in one zone":  {efs("zone: us-west-2a, performanceMode: maxIO"), "nomad.efs.performanceMode: ...not offered"},
		"no throughput":      {efs("throughputMode: provisioned"), "nomad.efs.throughputMiBps: ...out of range"},
		"idle throughput":    {efs("throughputMode: elastic, throughputMiBps: 10"), "nomad.efs.throughputMiBps: ...only for provisioned"},
		"image with a quote": {efs(`pluginImage: 'a"b'`), "nomad.efs.pluginImage: ...not a container image"},
		"volume id":          {nomad(`efs: {volumes: {"$(id)": {}}}`), "nomad.efs.volumes[...not a valid id"},
		"deep folder":        {volume("path: /a/b/c/d/e"), "nomad.efs.volumes.data.path: ...four levels"},
		"negative uid":       {volume("uid: -1"), "nomad.efs.volumes.data.uid: ...out of range"},
		"mode in letters":    {volume("permissions: rwx"), "nomad.efs.volumes.data.permissions: ...octal"},
		"theirs, our VPC":    {nomad("efs: {volumes: {data: {}}}, " + ownClients), "nomad.existing: ...network.existing"},
		"theirs and ours":    {append(nomad("sample: true, efs: {volumes: {data: {}}}, "+ownClients), ownNetwork), "nomad.existing: ...would be ignored"},
		"retired too early":  {append(efs(""), "retire: [efs]"), "retire[0]: ...still needed"},
	}, false)
}

func TestNomadJobMistakes(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"missing file":       {nomad("jobs: [absent.hcl]"), `nomad.jobs[0]: "absent.hcl" cannot be read`},
		"folder":             {nomad("jobs: [jobs]"), "nomad.jobs[0]: ...not a file"},
		"not HCL":            {withJobs(t, "job {{"), "nomad.jobs[0]: ...line 1"},
		"Latin-1":            {withJobs(t, claiming()+"# caf\xe9"), "nomad.jobs[0]: ...not valid UTF-8"},
		"no job":             {withJobs(t, ""), "nomad.jobs[0]: ...exactly one"},
		"same job twice":     {withJobs(t, claiming(), claiming()), "nomad.jobs[1]: ...as jobs[0] does"},
		"the plugin's name":  {withJobs(t, claiming(`job "web"`, `job "aws-efs"`)), "nomad.jobs[0]: ...the EFS plugin"},
		"system, one writer": {withJobs(t, claiming("service", "system")), "nomad.jobs[0]: ...line 5 for a single writer"},
		"two, one writer":    {withJobs(t, claiming("count = 1", "count = 2")), "nomad.jobs[0]: ...single writer"},
		"mode it lacks":      {withJobs(t, claiming("single-node-writer", "multi-node-reader-only")), "nomad.jobs[0]: ...driver lacks...read_only"},
		"block device":       {withJobs(t, claiming("file-system", "block-device")), "nomad.jobs[0]: ...driver lacks"},
		"iam dropped":        {withJobs(t, claiming("iam", "noatime")), "nomad.jobs[0]: ...lack iam"},
		"other namespace":    {withJobs(t, claiming(`type = "service"`, `namespace = "web"`)), "nomad.jobs[0]: ...volumes are in default"},
		"too long for SSM":   {withJobs(t, claiming()+"\n#"+strings.Repeat("x", 45000)), "nomad.jobs: ...too long for an SSM document"},
	}, false)
}

func TestNomadWarnings(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"unknown volume": {withJobs(t, claiming(`"data"`, `"date"`)), "nomad.jobs[0]: ...not one of efs.volumes"},
		"root's folder":  {volume("path: /"), "nomad.efs.volumes.data.path: ...belongs to root"},
		"tiny machine":   {nomad("servers: {instanceType: t3.nano}"), "nomad.servers.instanceType: ...little memory"},
	}, true)
}

func TestWhatOnlyNomadCanEvaluateIsNotHeldAgainstAJob(t *testing.T) {
	job := claiming("count = 1", "count = var.n", `"single-node-writer"`, "var.mode", `"iam"`, "var.flag")
	if _, faults := config.Load(synth.Project(t, edited(withJobs(t, job)...))); len(withoutAgedVersion(faults)) > 0 {
		t.Errorf("got %q", faults)
	}
}

func TestAJobSavedAsUTF16IsRead(t *testing.T) {
	job, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(claiming("iam", "noatime"))
	synth.Must(t, err)
	requireOneFault(t, map[string]faultCase{"iam dropped": {withJobs(t, job), "nomad.jobs[0]: ...lack iam"}}, false)
}
