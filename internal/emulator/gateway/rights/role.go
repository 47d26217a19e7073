package rights

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// Role is the policies of a role.
type Role struct {
	Name string

	trust, statements []statement
	// boundary is nil for a role that has none.
	boundary []statement
	// abridged is set if it has a policy of which only a part is known.
	abridged bool
	context  Context
	ledger   *unjudged.Ledger
}

// Read gathers the policies of a role, given by its name or ARN.
func Read(ctx context.Context, api *iam.Client, ledger *unjudged.Ledger, nameOrARN string) (Role, error) {
	role := Role{Name: path.Base(nameOrARN), ledger: ledger}
	if err := role.read(ctx, api); err != nil {
		return role, fmt.Errorf("the role %s cannot be used: %w", role.Name, err)
	}
	return role, nil
}

func (r *Role) read(ctx context.Context, api *iam.Client) error {
	own, err := api.GetRole(ctx, &iam.GetRoleInput{RoleName: &r.Name})
	if err != nil {
		return err
	}
	id, err := arn.Parse(aws.ToString(own.Role.Arn))
	if err != nil {
		return err
	}
	r.context = Context{
		"aws:PrincipalArn": {id.String()}, "aws:PrincipalAccount": {id.AccountID}, "aws:RequestedRegion": {api.Options().Region}, "aws:SecureTransport": {"true"},
	}
	inline, inlineErr := api.ListRolePolicies(ctx, &iam.ListRolePoliciesInput{RoleName: &r.Name})
	attached, attachedErr := api.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: &r.Name})
	r.trust, err = parse(aws.ToString(own.Role.AssumeRolePolicyDocument))
	if err := errors.Join(err, inlineErr, attachedErr); err != nil {
		return err
	}
	for _, name := range inline.PolicyNames {
		out, err := api.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &r.Name, PolicyName: &name})
		if err != nil {
			return err
		}
		more, err := parse(aws.ToString(out.PolicyDocument))
		if err != nil {
			return err
		}
		r.statements = append(r.statements, more...)
	}
	for _, policy := range attached.AttachedPolicies {
		more, err := r.managed(ctx, api, policy.PolicyArn)
		if err != nil {
			return err
		}
		r.statements = append(r.statements, more...)
	}
	if boundary := own.Role.PermissionsBoundary; boundary != nil && aws.ToString(boundary.PermissionsBoundaryArn) != "" {
		r.boundary, err = r.managed(ctx, api, boundary.PermissionsBoundaryArn)
	}
	return err
}

func (r *Role) managed(ctx context.Context, api *iam.Client, policyARN *string) ([]statement, error) {
	if statements, listed := newerPolicy(aws.ToString(policyARN)); listed {
		r.abridged = true
		return inPartitionOf(*policyARN, statements), nil
	}
	policy, err := api.GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: policyARN})
	if err != nil {
		return nil, err
	}
	version, err := api.GetPolicyVersion(ctx, &iam.GetPolicyVersionInput{PolicyArn: policyARN, VersionId: policy.Policy.DefaultVersionId})
	if err != nil {
		return nil, err
	}
	statements, err := parse(aws.ToString(version.PolicyVersion.Document))
	return inPartitionOf(*policyARN, statements), err
}

// inPartitionOf moves the resources of a managed policy to its own partition. The texts that we have of AWS's are all from the commercial one.
func inPartitionOf(policyARN string, statements []statement) []statement {
	partition, _, _ := strings.Cut(policyARN, "iam::")
	move := func(resources []string) (moved []string) {
		for _, resource := range resources {
			moved = append(moved, strings.Replace(resource, "arn:aws:", partition, 1))
		}
		return moved
	}
	statements = slices.Clone(statements)
	for i, s := range statements {
		statements[i].Resource, statements[i].NotResource = move(s.Resource), move(s.NotResource)
	}
	return statements
}

// With returns the role in a session that adds condition keys, such as its tags, to every request.
func (r Role) With(session Context) Role {
	r.context = merged(r.context, session)
	return r
}

func merged(a, b Context) Context {
	both := Context{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

// Check names those of the requests that the role may not make, and what they are needed for.
func (r Role) Check(purpose string, requests ...Request) error {
	var lacking []string
	for _, request := range requests {
		switch allowed, why := r.allows(request); {
		case allowed == maybe:
			r.ledger.Add(unjudged.Policy, "whether the role %s is allowed %s on %s, needed %s", r.Name, request.Action, request.Resource, purpose)
		case allowed == no && why != "":
			lacking = append(lacking, request.Action+" ("+why+")")
		case allowed == no:
			lacking = append(lacking, request.Action)
		}
	}
	if len(lacking) > 0 {
		return fmt.Errorf("the role %s is not allowed %s, needed %s", r.Name, strings.Join(lacking, ", "), purpose)
	}
	return nil
}

func (r Role) allows(request Request) (_ verdict, why string) {
	if service, _, _ := strings.Cut(request.Action, ":"); r.abridged && !slices.Contains(newer().Services, service) {
		return maybe, ""
	}
	request.Context = merged(r.context, request.Context)
	covers := func(s statement) verdict { return s.coversResource(request) }
	allowed, why := decide(r.statements, request, covers)
	if r.boundary == nil || allowed == no {
		return allowed, why
	}
	within, _ := decide(r.boundary, request, covers)
	return min(allowed, within), "its permissions boundary leaves it out"
}
