package preflight

import (
	"github.com/drydock/drydock/internal/analysis/iamtext"
)

var policyRules = []Rule{
	{
		ID: "policy-statement", Summary: "A statement of a policy is malformed, or allows nothing of what it names.", read: readPolicies,
		Consequence: "IAM refuses a malformed policy. It accepts any other, and then denies the calls.",
		Remedy:      "Follow AWS's Service Authorization Reference for the action.",
		scope:       ofPolicies,
	},
}

func readPolicies(s *subject, report faultReporter) {
	read := func(b *block, policy value) {
		region, _ := s.placeOf(b)
		report(b, iamtext.CheckPolicy(statementsOf(policy), region))
	}
	for _, b := range s.Of("aws_iam_policy", "aws_iam_role_policy", "aws_iam_user_policy", "aws_iam_group_policy") {
		read(b, b.Get("policy"))
	}
	for _, role := range s.Of("aws_iam_role") {
		for _, inline := range role.Get("inline_policy").Items() {
			read(role, inline.Get("policy"))
		}
	}
}

func statementsOf(policy value) (statements []iamtext.Statement) {
	patterns := func(list value) (texts []string) {
		for _, item := range list.Items() {
			texts = append(texts, item.With("*"))
		}
		return texts
	}
	for _, given := range policy.Document().Get("Statement").Items() {
		s := iamtext.Statement{
			Allows: !given.Get("Effect").Is("Deny"), Actions: patterns(given.Get("Action")), Resources: patterns(given.Get("Resource")),
			Conditions: map[string][]string{},
		}
		for _, operator := range given.Get("Condition").Keys() {
			keys := []string{}
			for _, key := range given.Get("Condition", operator).Keys() {
				keys = append(keys, given.WithText(key).With("*"))
			}
			s.Conditions[given.WithText(operator).With("*")] = keys
		}
		statements = append(statements, s)
	}
	return statements
}
