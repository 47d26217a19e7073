// Package moduledir reads what a Terraform module on the local disk takes, gives and needs.
package moduledir

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/terraform-config-inspect/tfconfig"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// Module is the interface of a module.
type Module struct {
	Variables map[string]*tfconfig.Variable
	Outputs   map[string]*tfconfig.Output
	// Kubernetes says that it, or a local module that it calls, uses the Kubernetes or the Helm provider.
	Kubernetes bool
}

// Read returns the module in a folder. A fault with no file of its own is one of the path.
func Read(dir string) (m Module, faults fault.List) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || !tfconfig.IsModuleDir(dir) {
		faults.Add(nil, dir, "is not a folder with .tf files", "give the folder of a Terraform module")
		return m, faults
	}
	seen := map[string]bool{}
	for pending := []string{dir}; len(pending) > 0; pending = pending[1:] {
		resolved, err := filepath.EvalSymlinks(pending[0])
		if err != nil || seen[resolved] {
			continue // the engine names a missing one
		}
		seen[resolved] = true
		code, problems := tfconfig.LoadModule(pending[0])
		if pending[0] == dir {
			m.Variables, m.Outputs = code.Variables, code.Outputs
		}
		m.Kubernetes = m.Kubernetes || code.RequiredProviders["kubernetes"] != nil || code.RequiredProviders["helm"] != nil
		faults = slices.Concat(faults, faultsOf(problems), checkProviders(code))
		for _, name := range slices.Sorted(maps.Keys(code.ModuleCalls)) {
			if source := code.ModuleCalls[name].Source; check.IsLocalPath(source) && !filepath.IsAbs(source) {
				pending = append(pending, filepath.Join(pending[0], source))
			}
		}
	}
	return m, faults
}

func faultsOf(problems tfconfig.Diagnostics) (faults fault.List) {
	for _, problem := range problems {
		if problem.Severity == tfconfig.DiagError {
			f := fault.Fault{Problem: problem.Summary + ": " + problem.Detail, Remedy: "correct it"}
			if problem.Pos != nil {
				f.File, f.Line = problem.Pos.Filename, problem.Pos.Line
			}
			faults = append(faults, f)
		}
	}
	return faults
}

// checkProviders refuses a provider block: it would pass by the platform's account and tags, and Terraform
// cannot delete a resource once the block that configured its provider is gone.
func checkProviders(code *tfconfig.Module) (faults fault.List) {
	for _, name := range slices.Sorted(maps.Keys(code.ProviderConfigs)) {
		faults = append(faults, fault.Fault{
			File: code.Path, Problem: "configures the provider " + name + ", so its resources could not be deleted once it is removed",
			Remedy: "remove the provider block, since the stack brings aws, kubernetes and helm; for another region, give the resource `region`",
		})
	}
	return faults
}
