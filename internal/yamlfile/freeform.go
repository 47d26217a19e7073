package yamlfile

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// freeForm returns a value that has no schema, such as a chart's values.
func freeForm(n *node) any {
	switch {
	case n.kind == null:
		return nil
	case n.kind == list:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = freeForm(item)
		}
		return items
	case n.kind == mapping:
		entries := make(map[string]any, len(n.entries))
		for name, value := range n.entries {
			entries[name] = freeForm(value)
		}
		return entries
	case n.plain:
		return plainScalar(n.text)
	}
	return n.text
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// plainScalar reads unquoted text as Helm does, which follows YAML 1.1, except
// that a number is never respelt: 1.30 is often an image's tag, and 007 an id.
func plainScalar(text string) any {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false
	}
	if !jsonNumber.MatchString(text) {
		return text
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(whole, 10) == text {
		return whole
	}
	if float, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		if written, err := json.Marshal(float); err == nil && string(written) == text {
			return float
		}
	}
	return json.Number(text)
}
