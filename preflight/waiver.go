package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/suggest"
)

// Waiver accepts the findings of a rule.
type Waiver struct {
	// Rule is the id of the rule, as the finding shows it. Required.
	Rule string `yaml:"rule" json:"rule"`
	// Path limits the waiver to the construct, or the Terraform address, at this path and those inside it. Default: everywhere.
	Path string `yaml:"path" json:"path,omitempty"`
	// Reason says why the finding is acceptable. Required.
	Reason string `yaml:"reason" json:"reason"`
}

// Validate reports what is wrong with the waiver.
func (w Waiver) Validate() fault.List {
	var faults fault.List
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	remedy := "give the id that the finding shows"
	if closest, ok := suggest.Closest(w.Rule, ids); ok && w.Rule != "" {
		remedy = "did you mean " + closest + "?"
	}
	if w.Rule == "" {
		faults.Add(fault.At("rule"), "", "is missing", remedy)
	} else if !slices.Contains(ids, w.Rule) {
		faults.Add(fault.At("rule"), w.Rule, "is not a preflight rule", remedy)
	}
	if strings.TrimSpace(w.Reason) == "" {
		faults.Add(fault.At("reason"), "", "is missing", "say why the finding is acceptable, for whoever reads this next")
	}
	return faults
}

func (w Waiver) covers(f Finding) bool {
	rest, inside := strings.CutPrefix(f.Path+"/", strings.TrimRight(w.Path, "/"))
	return w.Rule == f.Rule && (w.Path == "" || inside && (rest[0] == '/' || f.Source && strings.ContainsRune(".[", rune(rest[0]))))
}

func (r *Report) waive(waivers []Waiver) {
	for _, waiver := range waivers {
		if !slices.ContainsFunc(r.Findings, waiver.covers) {
			r.UnusedWaivers = append(r.UnusedWaivers, waiver)
		}
		for i, finding := range r.Findings {
			if waiver.covers(finding) {
				r.Findings[i].Waived = waiver.Reason
			}
		}
	}
}
