package yamlfile

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	helmyaml "sigs.k8s.io/yaml"

	"github.com/drydock/drydock/fault"
)

const (
	helmRefuses = "is something that Helm refuses in values"
	quoteIt     = "put it in quotes"
)

var (
	// Only such text can be anything but text, and it means the same wherever it stands.
	mayBeTyped = regexp.MustCompile(`^(?:[-+.\d][-+.\w]*|[a-zA-Z]{1,5}|~|)$`)
	// A template writes a number from a million up with an exponent, which spoils one that is a name.
	namingKey = regexp.MustCompile(`(?i:tag|version|account|revision|commit|sha)$|^id$|[_-]id$|[a-z]I[dD]$`)
	secretKey = regexp.MustCompile(`(?i)pass|secret|token|credential|key$|pin$`)
)

// helmPair reads one line of a values file with the library that Helm uses.
func helmPair(key, value string) (name string, encoded json.RawMessage, ok bool) {
	var pair map[string]json.RawMessage
	text, err := helmyaml.YAMLToJSON([]byte("{" + key + ": " + value + "}"))
	if err == nil && json.Unmarshal(text, &pair) == nil {
		for name, encoded := range pair {
			return name, encoded, true
		}
	}
	return "", nil, false
}

// helmScalar reads unquoted or tagged text as Helm does, and warns if that is not what was typed.
func (r *reader) helmScalar(n *node, path fault.Path) any {
	written := n.text
	if n.tag != "" {
		written = n.tag + " " + strconv.Quote(n.text)
	} else if !mayBeTyped.MatchString(n.text) {
		return n.text
	}
	_, encoded, ok := helmPair("v", written)
	var value any
	if !ok || json.Unmarshal(encoded, &value) != nil {
		r.reject(n, path, helmRefuses, quoteIt+", with no tag")
		return n.text
	}
	switch value := value.(type) {
	case bool:
		if read := strconv.FormatBool(value); !strings.EqualFold(n.text, read) {
			r.warnRespelt(n, path, read)
		}
	case float64:
		if read, _ := json.Marshal(value); n.text != string(read) && n.text != strconv.FormatFloat(value, 'f', -1, 64) {
			r.warnRespelt(n, path, string(read))
		} else if shown := strconv.FormatFloat(value, 'g', -1, 64); value >= 1e6 && n.tag == "" && namingKey.MatchString(keyOf(path)) {
			r.warn(n.at, path, n.text, "is read as a number, which a template writes as "+shown, "put it in quotes if it is text")
		}
		if whole, err := strconv.ParseInt(string(encoded), 10, 64); err == nil && string(encoded) != "-0" {
			return whole
		}
	}
	return value
}

func (r *reader) warnRespelt(n *node, path fault.Path, read string) {
	switch {
	case n.tag != "": // the type was asked for
	case secretKey.MatchString(keyOf(path)):
		r.warn(n.at, path, "", "is not read as text, and Helm would respell it", quoteIt)
	default:
		r.warn(n.at, path, n.text, "is read as "+read+", as Helm would", "put it in quotes to keep it as text, or write "+read)
	}
}

// helmKey returns a key as Helm reads it: `on` is true, and 0x10 is 16.
func (r *reader) helmKey(k key, path fault.Path) string {
	if !k.plain || !mayBeTyped.MatchString(k.name) {
		return k.name
	}
	name, _, ok := helmPair(k.name, "0")
	if !ok {
		r.report(k.at, path, k.name, "is a key that Helm refuses", quoteIt)
		return k.name
	}
	return name
}

// helmEntry returns the value that Helm takes for a key, where a merge overrides the keys above it.
func (r *reader) helmEntry(k key, value *node, path fault.Path) *node {
	if value.mergedOver == nil {
		return value
	}
	r.warn(k.at, path, "", "is overridden by the merge below it, as in Helm", "move the << line above this key")
	for value.mergedOver != nil {
		value = value.mergedOver
	}
	return value
}

// keyOf returns the last key of a path, past any positions in lists.
func keyOf(path fault.Path) string {
	for i := len(path) - 1; i >= 0; i-- {
		if !strings.HasPrefix(path[i], "[") {
			return path[i]
		}
	}
	return ""
}
