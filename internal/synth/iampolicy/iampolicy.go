// Package iampolicy writes IAM policy documents.
package iampolicy

import (
	"encoding/json"
	"strings"
)

// Condition maps an operator to its keys and their values.
type Condition map[string]map[string][]string

// If returns a condition with one operator and one key.
func If(operator, key string, values ...string) Condition {
	return Condition{operator: {key: values}}
}

// Statement is one statement of a policy. Its effect is Allow unless set.
type Statement struct {
	Effect    string
	Principal map[string]string `json:",omitempty"`
	Action    []string
	Resource  []string  `json:",omitempty"`
	Condition Condition `json:",omitempty"`
}

// Everything is the resource list of actions that cannot be narrowed.
func Everything() []string { return []string{"*"} }

// Actions prefixes each of the space-separated names with its service.
func Actions(prefix, names string) []string {
	actions := strings.Fields(names)
	for i, name := range actions {
		actions[i] = prefix + name
	}
	return actions
}

// Document returns the policy as JSON. Tokens in it stay intact.
func Document(statements ...Statement) string {
	document := struct {
		Version   string
		Statement []Statement
	}{Version: "2012-10-17"}
	for _, statement := range statements {
		if statement.Effect == "" {
			statement.Effect = "Allow"
		}
		document.Statement = append(document.Statement, statement)
	}
	text, _ := json.MarshalIndent(document, "", "  ") // strings and maps of strings always encode
	return string(text) + "\n"
}
