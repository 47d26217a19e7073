package rootmodule

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Every edit keeps the number of lines, so that the engine's diagnostics name the user's own. Copy.Save writes them.

// jsonComment is the key that the engine skips.
const jsonComment = "//"

func (f *file) lineBreaks(at hcl.Range) string {
	return strings.Repeat("\n", strings.Count(f.textOf(at), "\n"))
}

func (f *file) replace(at hcl.Range, with string) {
	f.edits = append(f.edits, edit{at.Start.Byte, at.End.Byte, with})
}

var commaAhead = regexp.MustCompile(`^[ \t]*,`)

// Remove takes out every attribute and nested block of these names.
func (b *Block) Remove(names ...string) {
	for _, name := range names {
		for _, m := range b.members {
			if m.is(name) {
				b.remove(m)
			} else if m.name == "dynamic" && m.block == nil {
				for _, byType := range b.blocksOf(m, 0) {
					byType.empty(name)
				}
			}
		}
	}
}

func (b *Block) remove(m member) {
	at, left := m.whole, ""
	if b.file.isJSON() {
		left = `"` + jsonComment + `": null` // which spares moving any comma
	} else if b.listed {
		at.End.Byte += len(commaAhead.FindString(b.file.text[at.End.Byte:]))
	}
	b.file.replace(at, left+b.file.lineBreaks(at))
}

// empty leaves no block under a label of JSON, where a comment would be taken for another label.
func (b *Block) empty(label string) {
	for _, m := range b.members {
		if m.name == label {
			b.file.replace(m.value.Range(), "[]"+b.file.lineBreaks(m.value.Range()))
		}
	}
}

// Replace gives an attribute another value, in HCL on one line, whatever the syntax of its file.
func (a *Attribute) Replace(expression string) {
	at := a.Expr.Range()
	if a.file.isJSON() {
		a.file.replace(at, jsonText("${"+expression+"}")+a.file.lineBreaks(at))
	} else if breaks := a.file.lineBreaks(at); breaks != "" {
		a.file.replace(at, "("+expression+breaks+")")
	} else {
		a.file.replace(at, expression)
	}
}

// ReplaceText gives an attribute a value that is plain text, as a module's source must be.
func (a *Attribute) ReplaceText(text string) {
	if at := a.Expr.Range(); a.file.isJSON() {
		a.file.replace(at, jsonText(text))
	} else {
		a.Replace(Quote(text))
	}
}

// Set gives a top-level block of this folder an attribute. One that it lacks goes into an override file, where it moves no line.
func (f *Folder) Set(block *Block, name, expression string) {
	if attribute := block.Attribute(name); attribute != nil {
		attribute.Replace(expression)
		return
	}
	f.overrides += block.Type
	for _, label := range block.Labels {
		f.overrides += " " + Quote(label)
	}
	f.overrides += " {\n  " + name + " = " + expression + "\n}\n"
}

func (f *Folder) save() (err error) {
	for _, file := range f.files {
		err = errors.Join(err, file.save())
	}
	if f.overrides == "" {
		return err
	}
	return errors.Join(err, os.WriteFile(filepath.Join(f.Dir, "zz_drydock_override.tf"), []byte(f.overrides), 0o600))
}

func jsonText(text string) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // text always encodes
	return strings.TrimSpace(encoded.String())
}
