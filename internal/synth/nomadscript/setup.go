package nomadscript

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

//go:embed setup.sh
var setupScript string

// Setup is what the cluster is to run.
type Setup struct {
	Region, OperatorSecret string
	Clients                int
	// PluginJob is empty for a cluster without EFS.
	PluginJob string
	// Volumes maps ids to specifications.
	Volumes map[string]string
	// SampleVolume is the volume of the sample, or empty for no sample.
	SampleVolume string
	// Jobs are the contents of the user's files.
	Jobs [][]byte
}

// Script returns the script of the document that Document writes.
func (s Setup) Script() string {
	var files strings.Builder
	files.WriteString("write_files() {\n  mkdir \"$WORK\"/{plugin,volumes,jobs}\n")
	write := func(command, file, text string) {
		fmt.Fprintf(&files, "  %s >\"$WORK/%s.hcl\" <<'END_OF_FILE'\n%sEND_OF_FILE\n", command, file, text)
	}
	if s.PluginJob != "" {
		write("cat", "plugin/"+PluginID, s.PluginJob)
	}
	for _, id := range slices.Sorted(maps.Keys(s.Volumes)) {
		write("cat", "volumes/"+id, s.Volumes[id])
	}
	for i, job := range s.Jobs {
		// Encoded, a job's ${...} and {{...}} mean nothing to Terraform, SSM or the shell.
		write("base64 -d", fmt.Sprintf("jobs/job-%03d", i), base64.StdEncoding.EncodeToString(job)+"\n")
	}
	if s.SampleVolume != "" {
		write("cat", "jobs/sample", sampleJob(s.SampleVolume))
	}
	files.WriteString("}\n")
	return assemble(map[string]string{
		"ACTION":          "{{ action }}",
		"AWS_REGION":      s.Region,
		"OPERATOR_SECRET": s.OperatorSecret,
		"CLIENT_COUNT":    strconv.Itoa(s.Clients),
		"PLUGIN_ID":       PluginID,
		"SAMPLE_ID":       SampleID,
		"SAMPLE_VOLUME":   s.SampleVolume,
	}, apiScript, files.String(), setupScript)
}

//go:embed document.json
var document string

// Document returns the SSM document that runs a script, which is given as a JSON string.
func Document(scriptJSON string) string { return strings.Replace(document, `"SCRIPT"`, scriptJSON, 1) }
