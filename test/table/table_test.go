//go:build table

package table_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/mistakes"
	"github.com/drydock/drydock/test/scan"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

func folderOf(m mistakes.Mistake) string { return fmt.Sprint("row-", m.Row) }

// added names the checks that fail more often in a mistake's folder than in its good platform's.
func added(findings []scan.Finding, m mistakes.Mistake) string {
	counts := map[string]int{}
	for _, f := range findings {
		folder, _, _ := strings.Cut(f.File, "/")
		counts[f.Check] += map[string]int{folderOf(m): 1, m.Platform: -1}[folder]
	}
	var checks []string
	for check, count := range counts {
		if count > 0 {
			checks = append(checks, check)
		}
	}
	slices.Sort(checks)
	return strings.Join(checks, ", ")
}

const preface = `# Which tool catches which mistake

The first table is made by ` + "`make mistakes`" + `. Each row breaks the synthesized output of a small, good platform in one way, as an escape hatch or
someone else's stack might; [test/mistakes](../test/mistakes) has the edits, and further forms of them that only preflight is tested on.
Drydock's own constructs and options cannot produce these.

A scanner counts if any check fails that passes on the good platform, whatever the check is about. The rehearsal counts if its deploy
fails with a message that names the cause, where the good platform's succeeds; it runs without preflight. We wrote preflight and the
rehearsal with this list in hand, so the table shows that they cover it, and not how they fare on other mistakes. Rows 34 and 35 concern
[destroying](destroying.md).

`

// outsideHeading begins the part of the page that is measured on code which is not in this repository.
const outsideHeading = "\n## In other people's Terraform\n"

func TestTable(t *testing.T) {
	outputs, scanned := t.TempDir(), t.TempDir()
	for name, yaml := range mistakes.Platforms() {
		synth.Must(t, os.CopyFS(filepath.Join(outputs, name), os.DirFS(synth.Platform(t, yaml).Dir)))
		scan.Copy(t, filepath.Join(outputs, name), filepath.Join(scanned, name))
	}
	for _, m := range rows() {
		dir := filepath.Join(outputs, folderOf(m))
		synth.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(outputs, m.Platform))))
		synth.Must(t, m.Apply(dir))
		scan.Copy(t, dir, filepath.Join(scanned, folderOf(m)))
	}
	validated, trivy, checkov, refusals := validate(t, outputs), scan.Trivy(t, scanned), scan.Checkov(t, scanned), readRefusals(t)
	if len(trivy) == 0 || len(checkov) == 0 {
		t.Fatal("a scanner found nothing at all, so it cannot have read the stacks")
	}

	var lines strings.Builder
	caught := make([]int, 5)
	for _, m := range rows() {
		report, err := preflight.Check(filepath.Join(outputs, folderOf(m)))
		synth.Must(t, err)
		named := ""
		if i := slices.IndexFunc(report.Findings, func(f preflight.Finding) bool { return f.Rule == m.Rule }); i >= 0 {
			named = fmt.Sprintf("`%s`, %s", m.Rule, report.Findings[i].Severity)
		}
		if m.Rule != "" && named == "" {
			t.Errorf("row %d: preflight no longer finds %s", m.Row, m.Rule)
		}
		refusal, rehearsed := refusals[m.Title]
		if !rehearsed && m.Row != importRow {
			t.Errorf("row %d has not been rehearsed", m.Row)
		}
		keepsCatch(t, m, refusal)
		cells := []string{added(validated, m), added(trivy, m), added(checkov, m), named, map[bool]string{true: "yes"}[namesCause(m, refusal)]}
		for i, cell := range cells {
			if cell != "" {
				caught[i]++
			}
			cells[i] = cmp.Or(cell, "no")
		}
		if m.Row == importRow {
			cells[4] = "not tried: it needs a live cluster"
		} else if refusal != "" && !namesCause(m, refusal) {
			cells[4] = "no: it fails, but names no cause"
		}
		fmt.Fprintf(&lines, "| %d | %s | %s |\n", m.Row, m.Title, strings.Join(cells, " | "))
	}
	if t.Failed() {
		return // or -update would write a lost catch into the table
	}
	page, err := os.ReadFile(synth.Root("docs", "mistakes.md"))
	synth.Must(t, err)
	_, outside, _ := strings.Cut(string(page), outsideHeading)
	golden.File(t, synth.Root("docs", "mistakes.md"), preface+"| # | mistake | `terraform validate` | Trivy | Checkov | preflight | rehearsal |\n|---|---|---|---|---|---|---|\n"+
		lines.String()+fmt.Sprintf("| | **caught, of %d** | %d | %d | %d | %d | %d |\n", len(rows()), caught[0], caught[1], caught[2], caught[3], caught[4])+
		"\nWhat the rehearsal said of each is in [refusals.json](../test/table/testdata/refusals.json). Mistakes that need the deployed state (19, 33, 36, and a\n"+
		"jump of two versions) are also refused by [`drydock plan`](upgrading.md).\n"+outsideHeading+outside)
}
