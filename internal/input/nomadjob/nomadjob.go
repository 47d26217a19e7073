// Package nomadjob reads what can be known of a Nomad job file without Nomad.
package nomadjob

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Computed stands for a value that takes variables or functions, which only Nomad evaluates.
const Computed = "(computed)"

// Job is a job file.
type Job struct {
	ID, Namespace, Type string
	// Claims are its groups' CSI volumes.
	Claims []Claim
}

// Claim is a group's request for a CSI volume.
type Claim struct {
	Line                               int
	Source, AccessMode, AttachmentMode string
	// GroupCount and PerAlloc are as written, such as "2" and "true".
	GroupCount, PerAlloc string
	// MountFlags is nil if the claim leaves the volume's own in force, or computes them.
	MountFlags []string
}

// Parse reads a job in HCL.
func Parse(text []byte) (Job, error) {
	file, diagnostics := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		first := diagnostics[0]
		return Job{}, fmt.Errorf("line %d: %s", first.Subject.Start.Line, first.Summary)
	}
	jobs := blocks(file.Body.(*hclsyntax.Body), "job")
	if len(jobs) != 1 || len(jobs[0].Labels) != 1 {
		return Job{}, errors.New(`it needs exactly one block job "name"`)
	}
	body := jobs[0].Body
	job := Job{ID: attribute(body, "id", jobs[0].Labels[0]), Namespace: attribute(body, "namespace", "default"), Type: attribute(body, "type", "service")}
	for _, group := range blocks(body, "group") {
		for _, volume := range blocks(group.Body, "volume") {
			if attribute(volume.Body, "type", "") == "csi" {
				job.Claims = append(job.Claims, Claim{
					Line:           volume.TypeRange.Start.Line,
					Source:         attribute(volume.Body, "source", ""),
					AccessMode:     attribute(volume.Body, "access_mode", ""),
					AttachmentMode: attribute(volume.Body, "attachment_mode", ""),
					GroupCount:     attribute(group.Body, "count", "1"),
					PerAlloc:       attribute(volume.Body, "per_alloc", "false"),
					MountFlags:     mountFlags(volume.Body),
				})
			}
		}
	}
	return job, nil
}

func blocks(body *hclsyntax.Body, kind string) []*hclsyntax.Block {
	var found []*hclsyntax.Block
	for _, block := range body.Blocks {
		if block.Type == kind {
			found = append(found, block)
		}
	}
	return found
}

func attribute(body *hclsyntax.Body, name, otherwise string) string {
	if found, given := body.Attributes[name]; given {
		return text(found.Expr)
	}
	return otherwise
}

func text(expression hcl.Expression) string {
	value, diagnostics := expression.Value(nil)
	if diagnostics.HasErrors() {
		return Computed
	}
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() || !value.IsKnown() {
		return Computed
	}
	return value.AsString()
}

func mountFlags(volume *hclsyntax.Body) []string {
	var flags []string
	for _, options := range blocks(volume, "mount_options") {
		if list, given := options.Body.Attributes["mount_flags"]; given {
			items, _ := hcl.ExprList(list.Expr) // a computed list has no items to check
			for _, item := range items {
				flag := text(item)
				if flag == Computed {
					return nil
				}
				flags = append(flags, flag)
			}
		}
	}
	return flags
}
