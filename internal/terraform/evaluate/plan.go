package evaluate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// Plan reads what `terraform show -json` prints of a saved plan.
//
// A plan leaves out locals, dynamic blocks and lifecycles. If source is the root module that it was made from,
// that is evaluated with the plan's variables, and gives what the plan leaves open. With no source, only the file is read.
func Plan(ctx context.Context, file, source string, options Options) (*Result, error) {
	plan, err := readPlan(file)
	if err != nil {
		return nil, err
	}
	s, err := begin(options)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(s.work)
	fromCode := tfmodel.Root{Dir: filepath.Dir(file)}
	if source == "" {
		s.result.Gaps = append(s.result.Gaps, "a plan alone hides what passes through locals and dynamic blocks; give its root module with --source")
	} else if fromCode, err = s.evaluateFor(ctx, plan, source); err != nil {
		if ctx.Err() != nil {
			return nil, err
		}
		reason, _, _ := strings.Cut(err.Error(), "\n")
		fromCode, s.result.Gaps = tfmodel.Root{Dir: source}, []string{"the plan is read alone, since its code cannot be evaluated: " + reason}
	}
	root := tfmodel.Root{Name: filepath.Base(file), Dir: fromCode.Dir, Instances: newPlanReader(plan, s.ledger, fromCode.Instances).instances()}
	// A plan that was cut short, or made with -target, lacks resources that the code has.
	root.Partial = plan.Complete != nil && !*plan.Complete
	for i, instance := range root.Instances {
		root.Instances[i].File = cmp.Or(instance.File, filepath.ToSlash(file))
	}
	s.result.Roots = []tfmodel.Root{root}
	return s.result, nil
}

func (s *session) evaluateFor(ctx context.Context, plan *tfjson.Plan, source string) (tfmodel.Root, error) {
	values := map[string]any{}
	for name, variable := range plan.Variables {
		values[name] = variable.Value
	}
	s.VarFiles = []string{filepath.Join(s.work, "plan.tfvars.json")}
	content, _ := json.Marshal(values) // it came from JSON
	if err := os.WriteFile(s.VarFiles[0], content, 0o600); err != nil {
		return tfmodel.Root{}, err
	}
	code, err := s.open(ctx, source, 0)
	if err != nil {
		return tfmodel.Root{}, err
	}
	root, err := s.evaluate(ctx, code)
	s.result.Waivers = waiversIn(code, root, "")
	return root, err
}

func readPlan(file string) (*tfjson.Plan, error) {
	const remedy = "give what `terraform show -json PLANFILE` prints, or the folder of a root module"
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; %s", file, err, remedy)
	}
	if strings.HasPrefix(string(content), "PK\x03\x04") {
		return nil, fmt.Errorf("%s is a plan in the engine's own format; run `terraform show -json %[1]s > plan.json`, and give that", file)
	}
	text, err := textfile.Decode(content)
	var plan tfjson.Plan
	plan.UseJSONNumber(true)
	if err != nil || json.Unmarshal([]byte(text), &plan) != nil || plan.Config == nil || plan.Config.RootModule == nil {
		return nil, fmt.Errorf("%s is not a plan; %s", file, remedy)
	}
	plan.ResourceChanges = slices.DeleteFunc(plan.ResourceChanges, func(change *tfjson.ResourceChange) bool { return change == nil || change.Change == nil })
	return &plan, nil
}
