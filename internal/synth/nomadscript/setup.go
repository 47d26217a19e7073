package nomadscript

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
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
	Jobs         []Job
	Definitions  []Definition
	// IngressJob is nil for a cluster without one. The script waits until it runs on IngressClients clients.
	IngressJob     []byte
	IngressClients int
}

// Job is the content of a user's file, and the values of its variables as JSON, which may be nil.
type Job struct{ Text, Values []byte }

// The kinds of Definition.
const (
	PoolKind      = "pool"
	NamespaceKind = "namespace"
	PolicyKind    = "policy"
)

// Definition is a pool, a namespace or an ACL policy, in the form of Nomad's API.
type Definition struct {
	Kind        string `json:"-"`
	Name        string
	Description string  `json:",omitempty"`
	Rules       string  `json:",omitempty"`
	JobACL      *JobACL `json:",omitempty"`
}

// JobACL names the job whose workload identity has a policy.
type JobACL struct{ Namespace, JobID string }

// comment is a line that would take room in the document from the user's jobs.
var comment = regexp.MustCompile(`(?m)^ *# .*\n`)

// Script returns the script of the document that Document writes.
func (s Setup) Script() string {
	var files strings.Builder
	files.WriteString("write_files() {\n  mkdir \"$WORK\"/{plugin,volumes,jobs,values,pool,namespace,policy}\n")
	write := func(command, file, text string) {
		fmt.Fprintf(&files, "  %s >\"$WORK/%s\" <<'END_OF_FILE'\n%sEND_OF_FILE\n", command, file, text)
	}
	// Encoded, the user's ${...} and {{...}} mean nothing to Terraform, SSM or the shell.
	encode := func(file string, content []byte) {
		if content != nil {
			write("base64 -d", file, base64.StdEncoding.EncodeToString(content)+"\n")
		}
	}
	if s.PluginJob != "" {
		write("cat", "plugin/"+PluginID+".hcl", s.PluginJob)
	}
	for _, id := range slices.Sorted(maps.Keys(s.Volumes)) {
		write("cat", "volumes/"+id+".hcl", s.Volumes[id])
	}
	for i, job := range s.Jobs {
		encode(fmt.Sprintf("jobs/job-%03d.hcl", i), job.Text)
		encode(fmt.Sprintf("values/job-%03d.json", i), job.Values)
	}
	encode("jobs/ingress.hcl", s.IngressJob)
	for _, definition := range s.Definitions {
		text, _ := json.Marshal(definition) // text always encodes
		encode(definition.Kind+"/"+definition.Name+".json", text)
	}
	if s.SampleVolume != "" {
		write("cat", "jobs/sample.hcl", sampleJob(s.SampleVolume))
	}
	files.WriteString("}\n")
	script := assemble(map[string]string{
		"ACTION":          "{{ action }}",
		"AWS_REGION":      s.Region,
		"OPERATOR_SECRET": s.OperatorSecret,
		"CLIENT_COUNT":    strconv.Itoa(s.Clients),
		"INGRESS_ID":      IngressID,
		"INGRESS_COUNT":   strconv.Itoa(s.IngressClients),
		"PLUGIN_ID":       PluginID,
		"SAMPLE_ID":       SampleID,
		"SAMPLE_VOLUME":   s.SampleVolume,
	}, apiScript, files.String(), setupScript)
	for _, own := range []string{commonScript, apiScript, setupScript} {
		own = strings.TrimPrefix(own, shebang)
		script = strings.Replace(script, own, comment.ReplaceAllString(own, ""), 1)
	}
	return script
}

//go:embed document.json
var document string

// Document returns the SSM document that runs a script, which is given as a JSON string.
func Document(scriptJSON string) string { return strings.Replace(document, `"SCRIPT"`, scriptJSON, 1) }
