// Package outputref reads a reference to a stack's output, such as network.private_subnet_ids["eu-west-1a"].
package outputref

import (
	"regexp"
	"strings"
)

// Remedy says how to write a reference.
const Remedy = `write STACK.OUTPUT, then any index or key, as in network.private_subnet_ids["eu-west-1a"]; ` +
	`values(), keys() or tostring() may stand around it`

// Reference names an output, or a part of one.
type Reference struct {
	Stack, Output string
	// Key is the first key after the output, if one follows.
	Key string

	function, rest string
}

const name = `[A-Za-z_][\w-]*`

var (
	call      = regexp.MustCompile(`^(values|keys|tostring)\((.*)\)$`)
	traversal = regexp.MustCompile(`^(` + name + `)\.(` + name + `)((?:\.` + name + `|\[\d+\]|\["[\w .:/@+=-]+"\])*)$`)
	firstKey  = regexp.MustCompile(`^(?:\.([\w-]+)|\["([^"]+)"\])`)
)

// Parse reports false for text that is no reference.
func Parse(text string) (Reference, bool) {
	var r Reference
	if parts := call.FindStringSubmatch(text); parts != nil {
		r.function, text = parts[1], strings.TrimSpace(parts[2])
	}
	parts := traversal.FindStringSubmatch(text)
	if parts == nil {
		return Reference{}, false
	}
	r.Stack, r.Output, r.rest = parts[1], parts[2], parts[3]
	if key := firstKey.FindStringSubmatch(r.rest); key != nil {
		r.Key = key[1] + key[2]
	}
	return r, true
}

// CutSuffix parts a reference from text that follows it after a slash or a colon, as in reports.bucket_arn/*.
func CutSuffix(text string) (reference, suffix string) {
	last := strings.LastIndexByte(text, ']') + 1
	if i := strings.IndexAny(text[last:], "/:"); i >= 0 {
		return text[:last+i], text[last+i:]
	}
	return text, ""
}

// Expression is the reference for Terraform, given the expression of the object that holds the stack's outputs.
func (r Reference) Expression(outputs string) string {
	whole := outputs + "." + r.Output + r.rest
	if r.function != "" {
		return r.function + "(" + whole + ")"
	}
	return whole
}
