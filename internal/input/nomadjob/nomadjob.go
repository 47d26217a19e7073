// Package nomadjob reads what can be known of a Nomad job file without Nomad, and judges it against Drydock's clients.
package nomadjob

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Computed stands for a value that only Nomad can evaluate.
const Computed = "(computed)"

// Job is a job file.
type Job struct {
	ID, Namespace, Type, Pool string
	// Name is the label of its block.
	Name string
	// Claims are its groups' CSI volumes.
	Claims []Claim

	file, job block
	given     map[string]cty.Value
}

// Claim is a group's request for a CSI volume.
type Claim struct {
	Line                               int
	Source, AccessMode, AttachmentMode string
	// GroupCount and PerAlloc are as text, such as "2" and "true".
	GroupCount, PerAlloc string
	// MountFlags is nil if the claim leaves the volume's own in force, or computes them.
	MountFlags []string
}

// Parse reads a job in HCL.
func Parse(text []byte) (Job, error) {
	parsed, diagnostics := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		first := diagnostics[0]
		return Job{}, fmt.Errorf("line %d: %s", first.Subject.Start.Line, first.Summary)
	}
	return read(parsed.Body.(*hclsyntax.Body), nil)
}

// read takes the values that the job's variables are given.
func read(body *hclsyntax.Body, given map[string]cty.Value) (Job, error) {
	file := block{body: body, scope: &hcl.EvalContext{Functions: functions}}
	define(file, given)
	jobs := file.all("job")
	if len(jobs) != 1 || jobs[0].label == "" {
		return Job{}, errors.New(`it needs exactly one block job "name"`)
	}
	b := jobs[0]
	job := Job{ID: b.text("id", b.label), Namespace: b.text("namespace", "default"), Type: b.text("type", "service"), file: file, job: b}
	job.Name, job.Pool, job.given = b.label, cmp.Or(b.text("node_pool", ""), defaultPool), given
	for _, group := range job.groups() {
		for _, volume := range group.all("volume") {
			if volume.text("type", "") == "csi" {
				job.Claims = append(job.Claims, Claim{
					Line:           volume.line,
					Source:         volume.text("source", ""),
					AccessMode:     volume.text("access_mode", ""),
					AttachmentMode: volume.text("attachment_mode", ""),
					GroupCount:     group.text("count", "1"),
					PerAlloc:       volume.text("per_alloc", "false"),
					MountFlags:     mountFlags(volume),
				})
			}
		}
	}
	return job, nil
}

// groups includes the one that Nomad puts around each task that has none.
func (j Job) groups() []block {
	groups := j.job.all("group")
	for _, task := range j.job.body.Blocks {
		if task.Type == "task" {
			groups = append(groups, block{line: task.TypeRange.Start.Line, body: &hclsyntax.Body{Blocks: hclsyntax.Blocks{task}}, scope: j.job.scope})
		}
	}
	return groups
}

func mountFlags(volume block) (flags []string) {
	for _, options := range volume.all("mount_options") {
		flags = append(flags, options.list("mount_flags")...)
	}
	if slices.Contains(flags, Computed) {
		return nil
	}
	return flags
}
