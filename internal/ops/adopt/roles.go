package adopt

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

const noSuchEntity = "NoSuchEntity"

// role imports a role with its policies, and returns what a user of it must follow.
func (r *reader) role(ctx context.Context, stack, arn string) ([]*entry, error) {
	if entries, done := r.made[arn]; done || arn == "" {
		return entries, nil
	}
	r.made[arn] = nil
	if reason := r.whyNotOurs(arn); reason != "" {
		r.note("Role %s is used by its ARN, and not imported: %s.", arn, reason)
		return nil, nil
	}
	name := path.Base(arn)
	out, err := r.aws.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &name})
	if awsclient.Code(err) == noSuchEntity {
		r.note("Role %s is named by the cluster, but does not exist.", arn)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	arguments := args{
		"name": name, "path": out.Role.Path, "description": out.Role.Description, "max_session_duration": out.Role.MaxSessionDuration,
		"assume_role_policy": document(out.Role.AssumeRolePolicyDocument), "tags": r.iamTags(out.Role.Tags),
	}
	if boundary := out.Role.PermissionsBoundary; boundary != nil {
		arguments["permissions_boundary"] = boundary.PermissionsBoundaryArn
	}
	role := r.add(stack, "aws_iam_role", name, name, arguments)
	grants, err := r.grants(ctx, role)
	r.made[arn] = slices.Clip(append(grants, role))
	return r.made[arn], err
}

func (r *reader) whyNotOurs(arn string) string {
	switch {
	case r.sharedWith[arn] != "":
		return "cluster " + r.sharedWith[arn] + " uses it too"
	case strings.Contains(arn, ":role/aws-service-role/") || strings.Contains(arn, ":role/aws-reserved/"):
		return "AWS manages it"
	case !strings.Contains(arn, "::"+r.place.Account+":"):
		return "it is in another account"
	default:
		return ""
	}
}

func (r *reader) grants(ctx context.Context, role *entry) (grants []*entry, err error) {
	attached, err := awsclient.All(ctx, iam.NewListAttachedRolePoliciesPaginator(r.aws.IAM, &iam.ListAttachedRolePoliciesInput{RoleName: &role.ID}),
		func(page *iam.ListAttachedRolePoliciesOutput) []types.AttachedPolicy { return page.AttachedPolicies })
	if err != nil {
		return nil, err
	}
	for _, policy := range attached {
		arn := aws.ToString(policy.PolicyArn)
		if !strings.Contains(arn, "::aws:policy/") {
			r.note("Policy %s is attached by its ARN, and not imported.", arn)
		}
		grants = append(grants, r.add(role.stack, "aws_iam_role_policy_attachment", role.ID+"_"+path.Base(arn), role.ID+"/"+arn, args{"role": role.ID, "policy_arn": arn}).after(role))
	}
	inline, err := awsclient.All(ctx, iam.NewListRolePoliciesPaginator(r.aws.IAM, &iam.ListRolePoliciesInput{RoleName: &role.ID}),
		func(page *iam.ListRolePoliciesOutput) []string { return page.PolicyNames })
	for _, name := range inline {
		out, err := r.aws.IAM.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &role.ID, PolicyName: &name})
		if err != nil {
			return nil, err
		}
		grants = append(grants, r.add(role.stack, "aws_iam_role_policy", role.ID+"_"+name, role.ID+":"+name, args{
			"role": role.ID, "name": name, "policy": document(out.PolicyDocument),
		}).after(role))
	}
	return grants, err
}

// document returns a policy as indented JSON. IAM sends it percent-encoded.
func document(encoded *string) string {
	text := aws.ToString(encoded)
	if decoded, err := url.PathUnescape(text); err == nil && !json.Valid([]byte(text)) {
		text = decoded
	}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(strings.TrimSpace(text)), "", "  ") != nil {
		return text
	}
	return indented.String() + "\n"
}

func (r *reader) iamTags(list []types.Tag) labels {
	tags := map[string]string{}
	for _, tag := range list {
		tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return r.ownTags(tags)
}

// instanceProfile imports a profile with its role, and returns that role's ARN too.
func (r *reader) instanceProfile(ctx context.Context, nameOrArn string) (entries []*entry, roleArn string, err error) {
	name := path.Base(nameOrArn)
	out, err := r.aws.IAM.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name})
	if awsclient.Code(err) == noSuchEntity {
		r.note("Instance profile %s is named by a launch template, but does not exist.", name)
		return nil, "", nil
	}
	if err != nil {
		return nil, "", err
	}
	profile := out.InstanceProfile
	arguments := args{"name": name, "path": profile.Path, "tags": r.iamTags(profile.Tags)}
	for _, role := range profile.Roles { // IAM allows one
		roleArn, arguments["role"] = aws.ToString(role.Arn), role.RoleName
	}
	arn := aws.ToString(profile.Arn)
	if r.made[arn] == nil {
		role, err := r.role(ctx, stackgraph.Nodes, roleArn)
		if err != nil {
			return nil, "", err
		}
		r.made[arn] = slices.Concat(role, []*entry{r.add(stackgraph.Nodes, "aws_iam_instance_profile", name, name, arguments).after(role...)})
	}
	return r.made[arn], roleArn, nil
}
