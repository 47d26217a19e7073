package evaluate

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// Waiver is a comment above a resource, a provider or a module call: # drydock:waive RULE REASON.
type Waiver struct {
	Rule, Reason string
	// Path is that of the block, less any key of its own.
	Path  string
	Place rootmodule.Place
}

var (
	waiverComment = regexp.MustCompile(`^\s*(?:#|//)\s*drydock:waive\b\s*([\w-]*)[\s:]*(.*?)\s*$`)
	anyComment    = regexp.MustCompile(`^\s*(#|//)`)
	// moduleStep matches one call in an address, and apart from that its key.
	moduleStep = regexp.MustCompile(`^(module\.[^.\[]+)(` + instanceKey.String() + `)?\.`)
	lastKey    = regexp.MustCompile(instanceKey.String() + `$`)
)

func waiversIn(code *rootmodule.Copy, root tfmodel.Root, prefix string) (waivers []Waiver) {
	files := map[string][]string{}
	add := func(path string, block rootmodule.Place) {
		if files[block.File] == nil {
			content, _ := os.ReadFile(block.File) // a module that was fetched into the copy is not there, and is not the user's
			files[block.File] = strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n")
		}
		lines := files[block.File]
		for line := block.Line - 1; line > 0 && line <= len(lines) && anyComment.MatchString(lines[line-1]); line-- {
			if match := waiverComment.FindStringSubmatch(lines[line-1]); match != nil {
				if w := (Waiver{match[1], match[2], prefix + path, rootmodule.Place{File: block.File, Line: line}}); !slices.Contains(waivers, w) {
					waivers = append(waivers, w)
				}
			}
		}
	}
	for _, instance := range root.Instances {
		location, found := locate(code, &instance)
		if !found {
			continue
		}
		done := 0
		for _, call := range location.Calls {
			if step := moduleStep.FindStringSubmatch(instance.Address[done:]); step != nil {
				add(instance.Address[:done]+step[1], call)
				done += len(step[0])
			}
		}
		add(lastKey.ReplaceAllString(instance.Address, ""), location.Place)
	}
	return waivers
}
