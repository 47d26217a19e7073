package unsaved

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/drydock/drydock/internal/synth/tftext"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Fate is what can become of a thing.
type Fate string

// The fates.
const (
	// Importable can be taken back.
	Importable Fate = "importable"
	// Busy can be once AWS has finished it.
	Busy Fate = "busy"
	// Stray must be deleted, since an import would be wrong or cannot tell which is meant.
	Stray Fate = "stray"
	// Unsought may or may not exist. It has no ID.
	Unsought Fate = "unsought"
)

// Thing was made, and not saved.
type Thing struct {
	Stack   string `json:"stack"`
	Address string `json:"address"`
	ID      string `json:"id,omitempty"`
	Fate    Fate   `json:"fate"`
	// Command deletes a stray one, where that is known.
	Command string `json:"command,omitempty"`
}

// Report is all that was found.
type Report []Thing

func isAbsent(err error) bool {
	code := awsclient.Code(err)
	return strings.Contains(code, "NotFound") || strings.HasPrefix(code, "NoSuch") || apierrors.IsNotFound(err)
}

// settled imports nothing that two addresses could claim.
func (r Report) settled() Report {
	kind := func(t Thing) string { return strings.Split(t.Address, ".")[0] }
	for i, thing := range r {
		if thing.Fate == Importable && slices.ContainsFunc(r, func(other Thing) bool {
			return other.ID == thing.ID && kind(other) == kind(thing) && other.Address != thing.Address
		}) {
			r[i].Fate = Stray
		}
	}
	return r
}

func (r Report) with(fate Fate) Report {
	return slices.DeleteFunc(slices.Clone(r), func(t Thing) bool { return t.Fate != fate })
}

func (r Report) lines(heading string, line func(Thing) string) string {
	if len(r) == 0 {
		return ""
	}
	text := heading + "\n"
	for _, thing := range r {
		text += "  " + line(thing) + "\n"
	}
	return text
}

// Caveat names what was not looked for, or is "".
func (r Report) Caveat() string {
	return r.with(Unsought).lines("warning: a deploy was killed, and Drydock cannot look for these. If it had made any, there will be a second:",
		func(t Thing) string { return t.Stack + ": " + t.Address })
}

// Err says what must happen before a deploy, or is nil. takeBack is the command that imports; if it is "", that is about to be done.
func (r Report) Err(takeBack string) error {
	named := func(t Thing) string { return fmt.Sprintf("%s: %s is %s", t.Stack, t.Address, t.ID) }
	text := r.with(Busy).lines("AWS is still making these. Wait until it has finished:", named) +
		r.with(Stray).lines("These cannot be taken back. Make sure that nothing has come to use them, and delete them:", func(t Thing) string {
			return strings.TrimSuffix(named(t)+"\n    "+t.Command, "\n    ")
		})
	if imports := r.with(Importable); takeBack != "" && len(imports) > 0 {
		text += imports.lines("These can be imported:", named) + "To import them and finish the deploy, run:\n  " + takeBack
	}
	if text == "" {
		return nil
	}
	return errors.New("a deploy was killed before it had saved all that it made.\n" + strings.TrimSuffix(text, "\n"))
}

// AddImports writes import blocks into the synthesized stacks, so that their next plans take the things back.
func (r Report) AddImports(outDir string) error {
	for _, thing := range r.with(Importable) {
		file := filepath.Join(outDir, "stacks", thing.Stack, "cdk.tf.json")
		if err := addImport(file, thing); err != nil {
			return fmt.Errorf("cannot add an import to %s: %w", file, err)
		}
	}
	return nil
}

func addImport(file string, thing Thing) error {
	var (
		stack   map[string]json.RawMessage
		imports []map[string]string
	)
	text, err := os.ReadFile(file)
	if err = errors.Join(err, json.Unmarshal(text, &stack)); err != nil {
		return err
	}
	if stack["import"] != nil {
		if err := json.Unmarshal(stack["import"], &imports); err != nil {
			return err
		}
	}
	// One that is there already waits for the guard's word, which it no longer needs.
	imports = slices.DeleteFunc(imports, func(block map[string]string) bool { return block["to"] == thing.Address })
	stack["import"], _ = json.Marshal(append(imports, map[string]string{"to": thing.Address, "id": tftext.Escape(thing.ID)})) // text always encodes
	if text, err = json.MarshalIndent(stack, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}
