package adopt

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// args are a resource's arguments, or a block's. They take the SDK's pointers
// and enums as they come, and whatever is unset or empty is left out.
type args = map[string]any

// labels are tags or labels, whose empty values count.
type labels map[string]string

// entry is one resource of the imports file.
type entry struct {
	stack, address string
	constructs.ImportOptions
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// newerArguments are unknown to the oldest provider that the stacks allow.
var newerArguments = []string{"aws_launch_template.network_performance_options", "aws_eks_pod_identity_association.policy"}

// add records a resource, at an address made from a name that need not be unique.
func (r *reader) add(stack, kind, name, id string, arguments args) *entry {
	name = strings.Trim(notInName.ReplaceAllString(name, "-"), "-")
	if name == "" || unicode.IsDigit(rune(name[0])) {
		name = "_" + name
	}
	e := &entry{stack: stack, address: kind + "." + name}
	for n := 2; slices.ContainsFunc(r.entries, func(other *entry) bool { return other.address == e.address }); n++ {
		e.address = fmt.Sprintf("%s.%s-%d", kind, name, n)
	}
	e.ID = id
	e.Arguments, _ = pruned(arguments).(args)
	for _, key := range slices.Sorted(maps.Keys(e.Arguments)) {
		// cdktf would take such text for its own marker, so no configuration can hold it.
		if text, _ := json.Marshal(e.Arguments[key]); tftext.IsToken(string(text)) {
			r.leave(e, key)
		} else if slices.Contains(newerArguments, kind+"."+key) {
			r.note("%s: its %s needs a newer AWS provider than 6.25.", e.address, key)
		}
	}
	r.entries = append(r.entries, e)
	return e
}

// leave has Terraform keep an argument that adopt cannot write.
func (r *reader) leave(e *entry, argument string) {
	delete(e.Arguments, argument)
	e.IgnoreChanges = append(e.IgnoreChanges, argument)
	r.note("%s: Terraform leaves %s alone, which adopt cannot express.", e.address, argument)
}

// after orders the entry behind others. Those in earlier stacks precede it anyway.
func (e *entry) after(others ...*entry) *entry {
	for _, other := range others {
		if other.stack == e.stack && other != e && !slices.Contains(e.After, other.address) {
			e.After = append(e.After, other.address)
		}
	}
	return e
}

func (e *entry) name() string { return e.address[strings.Index(e.address, ".")+1:] }

// pruned returns a value as plain data, or nil if it holds nothing.
func pruned(value any) any {
	switch value := value.(type) {
	case labels:
		if len(value) == 0 {
			return nil
		}
		return value
	case args:
		kept := args{}
		for key, item := range value {
			if item = pruned(item); item != nil {
				kept[key] = item
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case []args:
		var kept []any
		for _, item := range value {
			if item := pruned(item); item != nil {
				kept = append(kept, item)
			}
		}
		if kept == nil {
			return nil
		}
		return kept
	case verbatim:
		return string(value)
	default:
		text, _ := json.Marshal(value) // a scalar of the SDK's, or a list of them
		if slices.Contains([]string{`null`, `""`, `[]`}, string(text)) {
			return nil
		}
		return json.RawMessage(text)
	}
}

// verbatim is text that is written even if it is empty.
type verbatim string

// block describes a part that AWS may have left out.
func block[T any](part *T, describe func(*T) args) args {
	if part == nil {
		return nil
	}
	return describe(part)
}

func blocks[T any](parts []T, describe func(T) args) []args {
	var all []args
	for _, part := range parts {
		all = append(all, describe(part))
	}
	return all
}

// ownTags leaves out AWS's own tags, which Terraform neither reads nor writes.
func (r *reader) ownTags(tags map[string]string) labels {
	if stack := tags["aws:cloudformation:stack-name"]; stack != "" {
		r.note("CloudFormation stack %s still holds imported resources. Updating or deleting it would change or delete them.", stack)
	}
	own := labels{}
	for key, value := range tags {
		if !strings.HasPrefix(key, "aws:") {
			own[key] = value
		}
	}
	return own
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
