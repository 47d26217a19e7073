package nomadscript

import (
	_ "embed"
	"strconv"
	"strings"
)

const (
	// PluginID names the EFS plugin and its job.
	PluginID = "aws-efs"
	// PluginMemoryMiB is what the plugin's job sets aside on each client.
	PluginMemoryMiB = 512
	// SampleID names the sample job.
	SampleID = "sample-redis"
)

var (
	//go:embed plugin.nomad.hcl
	pluginJob string
	//go:embed volume.hcl
	volumeSpec string
	//go:embed sample.nomad.hcl
	sample string
)

// fill quotes nothing: names, ids and images have formats that need none.
func fill(text string, marksAndValues ...string) string {
	return strings.NewReplacer(append(marksAndValues, "@PLUGIN@", PluginID, "@SAMPLE@", SampleID)...).Replace(text)
}

// PluginJob returns the system job of the EFS CSI node plugin.
func PluginJob(image string, memoryLimitMiB int) string {
	return fill(pluginJob, "@IMAGE@", image, "@MEMORY@", strconv.Itoa(memoryLimitMiB))
}

// VolumeSpec returns a volume's specification, for `nomad volume register`.
func VolumeSpec(id, fileSystemID, accessPointID string) string {
	return fill(volumeSpec, "@VOLUME@", id, "@FILE_SYSTEM@", fileSystemID, "@ACCESS_POINT@", accessPointID)
}

func sampleJob(volume string) string { return fill(sample, "@VOLUME@", volume) }

// InAllPools returns the plugin's job for a cluster that has more pools than one. A system job keeps to its pool too.
func InAllPools(pluginJob string) string {
	return strings.Replace(pluginJob, `  type = "system"`, "  type      = \"system\"\n  node_pool = \"all\"", 1)
}
