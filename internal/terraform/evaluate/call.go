package evaluate

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// Call evaluates a module that a cdktf stack calls. What is unknown in its inputs stays so.
func Call(ctx context.Context, block *tfmodel.Block, options Options) (*Result, error) {
	s, err := begin(options)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(s.work)
	call := rootmodule.Call{Name: block.Name, Source: block.Get("source").Text(), Version: block.Get("version").Text(), Inputs: map[string]any{}}
	if strings.HasPrefix(call.Source, ".") {
		if call.Source, err = filepath.Abs(filepath.Join(block.Stack.Dir, call.Source)); err != nil {
			return nil, err
		}
	}
	for _, name := range block.Arguments() {
		if name != "source" && name != "version" && name != "providers" {
			call.Inputs[name] = s.standIns(block.Get(name).Plain())
		}
	}
	dir := filepath.Join(s.work, "caller")
	if err := rootmodule.WriteCaller(dir, block.Stack.Block(tfmodel.Provider+".aws").Get("region").Text(), call); err != nil {
		return nil, err
	}
	return s.folders(ctx, []string{dir})
}

var templateSigns = strings.NewReplacer("${", "$${", "%{", "%%{")

// standIns turns a plain value into a template.
func (s *session) standIns(value any) any {
	switch value := value.(type) {
	case tfmodel.Unknown:
		return s.ledger.Token()
	case string:
		return templateSigns.Replace(value)
	case []any:
		for i, item := range value {
			value[i] = s.standIns(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = s.standIns(item)
		}
	}
	return value
}
