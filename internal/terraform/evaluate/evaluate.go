// Package evaluate has the engine work out every argument of a root module, with stand-ins for its
// providers. It needs no credentials and calls no service. It reads a saved plan into the same form.
package evaluate

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/internal/terraform/standin"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// Options say how to evaluate.
type Options struct {
	Tools *tools.Toolbox
	// Engine is the path of terraform or tofu.
	Engine string
	rootmodule.Inputs
}

// Result is some evaluated root modules.
type Result struct {
	tfmodel.Evaluation
	// Waivers are those in the code's comments.
	Waivers []Waiver
	// Gaps say what could not be evaluated, and so is unknown to the rules.
	Gaps []string
}

// Save writes the evaluation where tfmodel.Load reads it.
func (r *Result) Save(file string) error {
	content, err := json.Marshal(r.Evaluation)
	if err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o600)
}

// session evaluates root modules in order.
type session struct {
	Options
	work   string
	ledger *standin.Ledger
	result *Result
	// providers names the versions whose schemas the current root module is held to.
	providers []string
	// outputs are those of the earlier root modules, by name.
	outputs map[string][]output
}

// Folders evaluates root modules in the order in which they are applied. It only reads them.
func Folders(ctx context.Context, dirs []string, options Options) (*Result, error) {
	s, err := begin(options)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(s.work)
	return s.folders(ctx, dirs)
}

func (s *session) folders(ctx context.Context, dirs []string) (*Result, error) {
	var copies []*rootmodule.Copy
	for _, dir := range dirs {
		code, err := s.open(ctx, dir, len(copies))
		if err != nil {
			return nil, err
		}
		copies = append(copies, code)
	}
	if _, err := s.Read(copies); err != nil {
		return nil, err
	}
	for i, code := range copies {
		root, err := s.evaluate(ctx, code)
		if err != nil {
			return nil, err
		}
		root.Name = nameOf(copies, dirs, i)
		s.result.Roots = append(s.result.Roots, root)
		prefix := ""
		if len(copies) > 1 {
			prefix = root.Name + "/"
		}
		s.result.Waivers = append(s.result.Waivers, waiversIn(code, root, prefix)...)
	}
	return s.result, nil
}

func begin(options Options) (*session, error) {
	work, err := os.MkdirTemp("", "drydock-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for a copy of the code: %w; set TMPDIR to one you can write to", err)
	}
	return &session{
		Options: options, work: work, ledger: &standin.Ledger{}, outputs: map[string][]output{},
		result: &Result{Evaluation: tfmodel.Evaluation{Unknowns: standin.Unknowns.String()}},
	}, nil
}

func (s *session) open(ctx context.Context, dir string, position int) (*rootmodule.Copy, error) {
	return rootmodule.Open(ctx, dir, rootmodule.Options{Into: filepath.Join(s.work, strconv.Itoa(position)), Engine: s.Engine, Env: s.Tools.UserEnv()})
}

// nameOf is a folder's own name, or its path where two have one name.
func nameOf(copies []*rootmodule.Copy, dirs []string, i int) string {
	name := filepath.Base(copies[i].Original)
	if slices.ContainsFunc(copies, func(other *rootmodule.Copy) bool { return other != copies[i] && filepath.Base(other.Original) == name }) {
		return filepath.ToSlash(filepath.Clean(dirs[i]))
	}
	return name
}

func (s *session) evaluate(ctx context.Context, code *rootmodule.Copy) (tfmodel.Root, error) {
	scratch, err := os.MkdirTemp(s.work, "")
	if err != nil {
		return tfmodel.Root{}, err
	}
	schemas, err := s.schemas(ctx, code, scratch)
	if err != nil {
		return tfmodel.Root{}, err
	}
	for _, folder := range code.Folders {
		s.ledger.Expect(folder.Text())
	}
	imported := importedBy(code)
	if err := s.disarm(code, scratch); err != nil {
		return tfmodel.Root{}, err
	}
	providers, err := standin.Serve(ctx, scratch, schemas, s.ledger)
	if err != nil {
		return tfmodel.Root{}, err
	}
	defer providers.Close()
	applied, err := s.apply(ctx, code, scratch, providers)
	if err != nil {
		return tfmodel.Root{}, err
	}
	for name, value := range applied.Outputs {
		s.outputs[name] = append(s.outputs[name], value)
	}
	root := tfmodel.Root{Dir: code.Original, Instances: applied.instances(s.ledger)}
	for i := range root.Instances {
		describe(&root.Instances[i], code, imported)
	}
	return root, nil
}

// HasCode reports whether a folder is a module.
func HasCode(dir string) bool {
	entries, _ := os.ReadDir(dir) // what cannot be listed has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return slices.Contains([]string{".tf", ".tofu"}, filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")))
	})
}
