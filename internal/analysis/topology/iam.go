package topology

import (
	"path"
	"slices"
	"strings"
)

// Grant is a policy of a role.
type Grant struct {
	// At is the resource that gives it to the role.
	At *Block
	// Arn is set for a managed policy, and Document for one whose text is in this output.
	Arn, Document Value
}

// Grants returns a role's policies, and whether it can have no more.
func Grants(role *Block) (grants []Grant, complete bool) {
	if role == nil {
		return nil, false
	}
	managed := func(at *Block, arn Value) {
		grants = append(grants, Grant{At: at, Arn: arn, Document: at.Link(arn, "aws_iam_policy").Get("policy")})
	}
	for _, arn := range role.Get("managed_policy_arns").Items() {
		managed(role, arn)
	}
	for _, inline := range role.Get("inline_policy").Items() {
		grants = append(grants, Grant{At: role, Document: inline.Get("policy")})
	}
	attachments, allAttachments := role.Attached("aws_iam_role_policy_attachment", "role")
	exclusive, allExclusive := role.Attached("aws_iam_policy_attachment", "roles")
	for _, b := range slices.Concat(attachments, exclusive) {
		managed(b, b.Get("policy_arn"))
	}
	inline, allInline := role.Attached("aws_iam_role_policy", "role")
	for _, b := range inline {
		grants = append(grants, Grant{At: b, Document: b.Get("policy")})
	}
	return grants, allAttachments && allExclusive && allInline
}

// Right is an action, and the policies of AWS that are meant to give it.
type Right struct {
	Action   string
	Policies []string
}

// May reports whether a role has a right, and returns the resources that surely give it.
func May(role *Block, right Right) (Verdict, []*Block) {
	grants, complete := Grants(role)
	verdict := noIfKnown(complete)
	var by []*Block
	for _, grant := range grants {
		gives := grant.gives(right)
		if verdict = max(verdict, gives); gives == Yes {
			by = append(by, grant.At)
		}
	}
	return verdict, by
}

func (g Grant) gives(right Right) Verdict {
	if !g.Document.Absent() {
		verdict := No
		for _, statement := range Allowing(g.Document) {
			verdict = max(verdict, Covers(statement, right.Action))
		}
		return verdict
	}
	_, name, ofAWS := strings.Cut(g.Arn.Text(), ":iam::aws:policy/")
	name = path.Base(name)
	broad := !g.Arn.WithText(name).Known() || strings.HasSuffix(name, "FullAccess") || strings.HasSuffix(name, "PowerUser") || strings.HasSuffix(name, "Access")
	return max(Sure(ofAWS && slices.Contains(right.Policies, name)), noIfKnown(ofAWS && !broad))
}

// Allowing returns the statements of a policy that do not deny. An unknown policy has one unknown statement.
func Allowing(policy Value) []Value {
	return Where(policy.Document().Get("Statement").Items(), func(statement Value) bool { return !statement.Get("Effect").Is("Deny") })
}

// Covers reports whether a statement is about an action.
func Covers(statement Value, action string) Verdict {
	verdict := noIfKnown(statement.Get("NotAction").Absent())
	for _, pattern := range statement.Get("Action").Items() {
		matches, _ := path.Match(strings.ToLower(pattern.Text()), strings.ToLower(action)) // a malformed pattern matches nothing
		verdict = max(verdict, Sure(matches), noIfKnown(pattern.Known()))
	}
	return verdict
}

// Trusting returns the statements by which a role trusts a service, such as "ec2", for an action.
func Trusting(role *Block, service, action string) (Verdict, []Value) {
	verdict := noIfKnown(role != nil)
	var statements []Value
	for _, statement := range Allowing(role.Get("assume_role_policy")) {
		named := No
		for _, principal := range statement.Get("Principal", "Service").Items() {
			named = max(named, Sure(strings.HasPrefix(principal.Text(), service+".")), noIfKnown(!principal.WhollyUnknown()))
		}
		trusts := min(named, Covers(statement, action))
		if verdict = max(verdict, trusts); trusts == Yes {
			statements = append(statements, statement)
		}
	}
	return verdict, statements
}

// Demands reports whether a statement's conditions let the keys that end in suffix have the given value.
func Demands(statement Value, suffix string, given Value) Verdict {
	conditions := statement.Get("Condition")
	verdict := max(Sure(!conditions.WhollyUnknown()), Maybe)
	for _, operator := range Where(conditions.Keys(), func(name string) bool {
		return strings.HasSuffix(name, "StringEquals") || strings.HasSuffix(name, "StringLike")
	}) {
		for _, key := range Where(conditions.Get(operator).Keys(), func(key string) bool { return strings.HasSuffix(key, suffix) }) {
			allowed := No
			for _, pattern := range conditions.Get(operator, key).Items() {
				matches, _ := path.Match(pattern.Text(), given.Text())
				allowed = max(allowed, Sure(matches), noIfKnown(pattern.Known() && given.Known()))
			}
			verdict = min(verdict, allowed)
		}
	}
	return verdict
}
