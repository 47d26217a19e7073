// Package rights reads from IAM whom a role trusts and which actions it may
// take. Resources and conditions are not weighed: an action allowed on any is allowed.
package rights

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// oneOrMore is a JSON list that may be written as its only item.
type oneOrMore[T string | statement] []T

func (l *oneOrMore[T]) UnmarshalJSON(text []byte) error {
	if strings.HasPrefix(string(text), "[") {
		return json.Unmarshal(text, (*[]T)(l))
	}
	*l = make([]T, 1)
	return json.Unmarshal(text, &(*l)[0])
}

type statement struct {
	Effect                      string
	Action, NotAction, Resource oneOrMore[string]
	// Principal is an object, or "*".
	Principal json.RawMessage
	Condition json.RawMessage
}

func (s statement) covers(action string) bool {
	matches := func(pattern string) bool {
		found, _ := path.Match(strings.ToLower(pattern), strings.ToLower(action)) // a malformed pattern matches nothing
		return found
	}
	return slices.ContainsFunc(s.Action, matches) || len(s.NotAction) > 0 && !slices.ContainsFunc(s.NotAction, matches)
}

// parse takes a policy as IAM gives it, URL-encoded, or as it is.
func parse(document *string) ([]statement, error) {
	text := aws.ToString(document)
	if decoded, err := url.PathUnescape(text); err == nil && !json.Valid([]byte(text)) {
		text = decoded
	}
	var policy struct{ Statement oneOrMore[statement] }
	err := json.Unmarshal([]byte(text), &policy)
	return policy.Statement, err
}

// CheckTrust says why a service, such as "ec2", cannot take those actions on a role.
func CheckTrust(ctx context.Context, api *iam.Client, role, service string, actions ...string) error {
	out, err := api.GetRole(ctx, &iam.GetRoleInput{RoleName: new(path.Base(role))})
	if err != nil {
		return fmt.Errorf("the role %s cannot be used: %w", role, err)
	}
	trust, err := parse(out.Role.AssumeRolePolicyDocument)
	if err != nil {
		return fmt.Errorf("the trust policy of the role %s cannot be read: %w", role, err)
	}
	for _, action := range actions {
		if !slices.ContainsFunc(trust, func(s statement) bool { return s.Effect == "Allow" && s.covers(action) && s.trusts(service) }) {
			return fmt.Errorf("the role %s does not trust %s.amazonaws.com with %s", path.Base(role), service, action)
		}
	}
	return nil
}

func (s statement) trusts(service string) bool {
	var principal struct{ Service oneOrMore[string] }
	return json.Unmarshal(s.Principal, &principal) == nil && slices.ContainsFunc(principal.Service, func(name string) bool {
		return strings.TrimSuffix(name, ".cn") == service+".amazonaws.com"
	})
}

// Role is the policies of a role.
type Role struct {
	Name       string
	statements []statement
}

// Read gathers the inline and attached policies of a role, given by its name or ARN.
func Read(ctx context.Context, api *iam.Client, nameOrARN string) (Role, error) {
	role := Role{Name: path.Base(nameOrARN)}
	inline, inlineErr := api.ListRolePolicies(ctx, &iam.ListRolePoliciesInput{RoleName: &role.Name})
	attached, attachedErr := api.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: &role.Name})
	if err := errors.Join(inlineErr, attachedErr); err != nil {
		return role, fmt.Errorf("the role %s cannot be used: %w", role.Name, err)
	}
	var documents []*string
	for _, name := range inline.PolicyNames {
		out, err := api.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &role.Name, PolicyName: &name})
		if err != nil {
			return role, err
		}
		documents = append(documents, out.PolicyDocument)
	}
	for _, policy := range attached.AttachedPolicies {
		document, err := managed(ctx, api, policy.PolicyArn)
		if err != nil {
			return role, err
		}
		documents = append(documents, document)
	}
	for _, document := range documents {
		more, err := parse(document)
		if err != nil {
			return role, fmt.Errorf("a policy of the role %s cannot be read: %w", role.Name, err)
		}
		role.statements = append(role.statements, more...)
	}
	return role, nil
}

func managed(ctx context.Context, api *iam.Client, arn *string) (*string, error) {
	policy, err := api.GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: arn})
	if _, textless := errors.AsType[*types.NoSuchEntityException](err); textless {
		// One that is newer than moto is not held against the role.
		return new(`{"Statement": {"Effect": "Allow", "Action": "*"}}`), nil
	}
	if err != nil {
		return nil, err
	}
	version, err := api.GetPolicyVersion(ctx, &iam.GetPolicyVersionInput{PolicyArn: arn, VersionId: policy.Policy.DefaultVersionId})
	if err != nil {
		return nil, err
	}
	return version.PolicyVersion.Document, nil
}

// Check names those of the actions that the role may not take, and what they are needed for.
func (r Role) Check(purpose string, actions ...string) error {
	lacking := slices.DeleteFunc(slices.Clone(actions), func(action string) bool {
		allowed := slices.ContainsFunc(r.statements, func(s statement) bool { return s.Effect == "Allow" && s.covers(action) })
		return allowed && !slices.ContainsFunc(r.statements, func(s statement) bool {
			return s.Effect == "Deny" && s.covers(action) && s.Condition == nil && slices.Contains(s.Resource, "*")
		})
	})
	if len(lacking) > 0 {
		return fmt.Errorf("the role %s is not allowed %s, needed %s", r.Name, strings.Join(lacking, ", "), purpose)
	}
	return nil
}
