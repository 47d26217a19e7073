package standin

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

func init() { answers["data.aws_iam_policy_document"] = answerPolicyDocument }

// statement leaves the members of one that came from another document as they are.
type statement map[string]any

type policy struct {
	Version   string
	Statement []statement
}

// answerPolicyDocument merges as the provider does: a statement replaces an earlier one that has its Sid.
func answerPolicyDocument(r *Record) facts {
	merged := policy{Version: cmp.Or(text(r.config, "version"), "2012-10-17")}
	if !merged.mergeDocuments(texts(r.config, "source_policy_documents")) {
		return facts{}
	}
	for _, block := range members(r.config, "statement") {
		merged.merge(statementOf(block))
	}
	if !merged.mergeDocuments(texts(r.config, "override_policy_documents")) {
		return facts{}
	}
	document, _ := json.Marshal(merged) // plain values cannot fail
	return facts{"json": cty.StringVal(string(document)), "minified_json": cty.StringVal(string(document))}
}

// mergeDocuments fails if one is not known, or is not a list of statements.
func (p *policy) mergeDocuments(documents []string) bool {
	for _, document := range documents {
		var other policy
		if document != "" && json.Unmarshal([]byte(document), &other) != nil {
			return false
		}
		for _, s := range other.Statement {
			p.merge(s)
		}
	}
	return true
}

func (p *policy) merge(s statement) {
	sid, _ := s["Sid"].(string)
	if i := slices.IndexFunc(p.Statement, func(earlier statement) bool { return sid != "" && earlier["Sid"] == sid }); i >= 0 {
		p.Statement[i] = s
	} else {
		p.Statement = append(p.Statement, s)
	}
}

func statementOf(block cty.Value) statement {
	s := statement{"Effect": cmp.Or(text(block, "effect"), "Allow")}
	if sid := text(block, "sid"); sid != "" {
		s["Sid"] = sid
	}
	for key, argument := range map[string]string{"Action": "actions", "NotAction": "not_actions", "Resource": "resources", "NotResource": "not_resources"} {
		if given := texts(block, argument); len(given) > 0 {
			s[key] = compact(given)
		}
	}
	for key, argument := range map[string]string{"Principal": "principals", "NotPrincipal": "not_principals"} {
		byType := map[string][]string{}
		for _, principal := range members(block, argument) {
			byType[text(principal, "type")] = append(byType[text(principal, "type")], texts(principal, "identifiers")...)
		}
		if byType["*"] != nil {
			s[key] = "*"
		} else if len(byType) > 0 {
			s[key] = byType
		}
	}
	conditions := map[string]map[string]any{}
	for _, condition := range members(block, "condition") {
		test := text(condition, "test")
		if conditions[test] == nil {
			conditions[test] = map[string]any{}
		}
		conditions[test][text(condition, "variable")] = compact(texts(condition, "values"))
	}
	if len(conditions) > 0 {
		s["Condition"] = conditions
	}
	return s
}

// compact writes one text bare, which counts against IAM's limits of size, and &{ as IAM's ${.
func compact(given []string) any {
	for i, item := range given {
		given[i] = strings.ReplaceAll(item, "&{", "${")
	}
	if len(given) == 1 {
		return given[0]
	}
	return given
}
