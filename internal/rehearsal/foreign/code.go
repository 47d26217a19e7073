// Package foreign makes Terraform that Drydock did not write ready to run against the emulator,
// and tells what goes wrong there in terms of the user's own files.
package foreign

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/rehearsal/isolate"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// Request is what the user asks for.
type Request struct {
	// Dirs are root modules, or the output folders of cdktf apps, in the order in which they are applied.
	Dirs []string
	rootmodule.Inputs
	// AllowExec lets the code run programs.
	AllowExec bool
	// As is the ARN of the role or user who deploys. Default: the role that the code assumes, or a user of the rehearsal's.
	As string
	// Workspace is the value of terraform.workspace. Default: default.
	Workspace string
}

// Workshop is where and with what the code is made ready.
type Workshop struct {
	// Dir is the folder of the stage.
	Dir    string
	Tools  *tools.Toolbox
	Engine string
}

// Code is copies of some root modules, in which nothing was refused.
type Code struct {
	Roots []*Root
	Identity

	workshop Workshop
	request  Request
	// given holds the values of the inputs.
	given rootmodule.Values
	// These are set by Enter.
	stage  *stage.Stage
	around isolate.Surroundings
}

// Root is one root module.
type Root struct {
	*rootmodule.Copy
	// Name is its folder, as the user would write it.
	Name     string
	Supplies []tools.Supply
	// Result is set by Ready.
	isolate.Result

	workspace, workDir, cliConfig string
	scope                         *hcl.EvalContext
	// backend names its real state, by which a later root module may read it.
	backend string
}

// Load copies the code and finds its providers. It starts no service. What it refuses comes as Problems.
func Load(ctx context.Context, request Request, workshop Workshop) (*Code, error) {
	if request.Workspace != url.PathEscape(request.Workspace) || strings.HasPrefix(request.Workspace, ".") {
		return nil, fmt.Errorf("--workspace %q is not the name of one; use letters, digits, - and _", request.Workspace)
	}
	dirs, err := rootDirs(request.Dirs)
	if err != nil {
		return nil, err
	}
	c := &Code{workshop: workshop, request: request}
	var copies []*rootmodule.Copy
	for i, dir := range dirs {
		root := &Root{Name: filepath.Clean(dir), workspace: cmp.Or(request.Workspace, defaultWorkspace), workDir: filepath.Join(workshop.Dir, "code", strconv.Itoa(i+1))}
		root.Copy, err = rootmodule.Open(ctx, dir, rootmodule.Options{Into: filepath.Join(root.workDir, "copy"), Engine: workshop.Engine, Env: workshop.Tools.UserEnv()})
		if err != nil {
			return nil, err
		}
		c.Roots, copies = append(c.Roots, root), append(copies, root.Copy)
	}
	if c.given, err = request.Read(copies); err != nil {
		return nil, err
	}
	var problems Problems
	for i, root := range c.Roots {
		root.scope = root.Scope(c.given, root.workspace)
		root.backend = root.backendName()
		problems = append(problems, c.unsetVariables(i)...)
		problems = append(problems, c.refusals(i)...)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	if c.Identity, err = c.identify(); err != nil {
		return nil, err
	}
	return c, c.findProviders(ctx)
}

func (c *Code) refusals(i int) (problems Problems) {
	root := c.Roots[i]
	problems = Refusals(root.Copy, root.scope, c.request.AllowExec)
	for _, remote := range root.Root.Folder.Blocks("data", 2) {
		if i == 0 && remote.Labels[0] == "terraform_remote_state" && !remote.Has("defaults") && !remote.Has("count") && !remote.Has("for_each") {
			problems = append(problems, Problem{
				Address: "data.terraform_remote_state." + remote.Labels[1], Location: rootmodule.Location{Place: remote.Place},
				Cause:  "it reads the state of another root module, and no real state is read here",
				Remedy: fmt.Sprintf("name that module's folder, or one with the same outputs, before %s", root.Name),
			})
		}
	}
	return problems
}

// Refusals lists what a rehearsal will not run of some code.
func Refusals(code *rootmodule.Copy, scope *hcl.EvalContext, allowExec bool) (problems Problems) {
	for _, refusal := range isolate.Refusals(code, scope) {
		if !refusal.Exec || !allowExec {
			problems = append(problems, refused(refusal))
		}
	}
	return problems
}

// refused takes what no flag allows for a gap: the code may well be right.
func refused(refusal isolate.Refusal) Problem {
	return Problem{Location: rootmodule.Location{Place: refusal.Place}, Cause: refusal.Cause, Remedy: refusal.Remedy, Gap: !refusal.Exec}
}

func (c *Code) findProviders(ctx context.Context) (err error) {
	var problems Problems
	for _, root := range c.Roots {
		search := tools.ProviderSearch{CodeDir: root.Original, Engine: c.workshop.Engine, WorkDir: root.workDir}
		if root.Supplies, root.cliConfig, err = c.workshop.Tools.Providers(ctx, root.Needs(), search); err != nil {
			return err
		}
		for _, refusal := range isolate.TooOld(root.Copy, root.Supplies) {
			problems = append(problems, refused(refusal))
		}
	}
	return problems.Err()
}

// awsProvider returns "" for a root module that needs none.
func (r *Root) awsProvider() string {
	for _, supply := range r.Supplies {
		if supply.Source == isolate.AWS {
			return supply.Binary
		}
	}
	return ""
}
