package bootstrap

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/drydock/drydock/internal/ops/permissions"
	"github.com/drydock/drydock/internal/ops/pipeline"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func isMissing(err error) bool { return awsclient.Code(err) == "NoSuchEntity" }

func (r run) iamTags() []types.Tag {
	tags := []types.Tag{{Key: new(madeTag), Value: new(r.Config.Name)}}
	for key, value := range r.Config.Tags {
		tags = append(tags, types.Tag{Key: &key, Value: &value})
	}
	return tags
}

func (r run) boundary() *string {
	switch policy := r.Config.Iam.PermissionsBoundary; {
	case policy == "":
		return nil
	case strings.HasPrefix(policy, "arn:"):
		return &policy
	default:
		return new(r.iamArn("policy/" + strings.TrimPrefix(policy, "/")))
	}
}

// ensureRole returns the ARN of a role that has this trust, and these of our policies. Any other that it has stays.
func (r run) ensureRole(ctx context.Context, name, trust string, documents []permissions.Document) (string, error) {
	arn, err := r.trustingRole(ctx, name, trust)
	if err == nil {
		err = r.attachOnly(ctx, name, documents)
	}
	if err != nil {
		return "", fmt.Errorf("cannot set the role %s up: %w", name, err)
	}
	return arn, nil
}

func (r run) trustingRole(ctx context.Context, name, trust string) (string, error) {
	api := r.AWS.IAM
	found, err := api.GetRole(ctx, &iam.GetRoleInput{RoleName: &name})
	if isMissing(err) {
		made, err := api.CreateRole(ctx, &iam.CreateRoleInput{
			RoleName: &name, Path: new(r.iamPath()), AssumeRolePolicyDocument: &trust, PermissionsBoundary: r.boundary(), Tags: r.iamTags(),
			MaxSessionDuration: new(int32(pipeline.SessionSeconds)),
		})
		if err != nil {
			return "", err
		}
		r.did("Made the role %s.", name)
		return *made.Role.Arn, nil
	} else if err != nil {
		return "", err
	}
	role := found.Role
	if !slices.ContainsFunc(role.Tags, func(tag types.Tag) bool { return aws.ToString(tag.Key) == madeTag }) {
		return "", fmt.Errorf("%s was made by other means; delete it, or set iam.namePrefix", *role.Arn)
	}
	if boundary := r.boundary(); boundary != nil && (role.PermissionsBoundary == nil || aws.ToString(role.PermissionsBoundary.PermissionsBoundaryArn) != *boundary) {
		if _, err := api.PutRolePermissionsBoundary(ctx, &iam.PutRolePermissionsBoundaryInput{RoleName: &name, PermissionsBoundary: boundary}); err != nil {
			return "", err
		}
		r.did("Gave the role %s its permissions boundary.", name)
	}
	if !sameDocument(role.AssumeRolePolicyDocument, trust) {
		if _, err := api.UpdateAssumeRolePolicy(ctx, &iam.UpdateAssumeRolePolicyInput{RoleName: &name, PolicyDocument: &trust}); err != nil {
			return "", err
		}
		r.did("Changed whom the role %s trusts.", name)
	}
	return *role.Arn, nil
}

// sameDocument compares what IAM gives, which is URL-encoded and has a list of one as its item, with what it would be given.
func sameDocument(stored *string, wanted string) bool {
	decoded, _ := url.PathUnescape(aws.ToString(stored)) // a damaged one differs
	var a, b any
	return json.Unmarshal([]byte(decoded), &a) == nil && json.Unmarshal([]byte(wanted), &b) == nil && reflect.DeepEqual(unwrapped(a), unwrapped(b))
}

func unwrapped(tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			tree[key] = unwrapped(value)
		}
	case []any:
		for i, item := range tree {
			tree[i] = unwrapped(item)
		}
		if len(tree) == 1 {
			return tree[0]
		}
	}
	return tree
}

func (r run) attachOnly(ctx context.Context, role string, documents []permissions.Document) error {
	api, prefix := r.AWS.IAM, r.iamArn("policy"+r.iamPath()+role+"-")
	listed, err := api.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: &role})
	if err != nil {
		return err
	}
	var surplus []string
	for _, policy := range listed.AttachedPolicies {
		if strings.HasPrefix(*policy.PolicyArn, prefix) {
			surplus = append(surplus, *policy.PolicyArn)
		}
	}
	for i, document := range documents {
		arn := fmt.Sprint(prefix, i+1)
		if err := r.ensurePolicy(ctx, arn, fmt.Sprintf("%s-%d", role, i+1), document.String()); err != nil {
			return err
		}
		if at := slices.Index(surplus, arn); at >= 0 {
			surplus = slices.Delete(surplus, at, at+1)
		} else if _, err := api.AttachRolePolicy(ctx, &iam.AttachRolePolicyInput{RoleName: &role, PolicyArn: &arn}); err != nil {
			return err
		}
	}
	for _, arn := range surplus {
		if _, err := api.DetachRolePolicy(ctx, &iam.DetachRolePolicyInput{RoleName: &role, PolicyArn: &arn}); err != nil {
			return err
		}
		r.did("Took %s, which is no longer needed, from the role.", arn)
	}
	return nil
}

func (r run) ensurePolicy(ctx context.Context, arn, name, document string) error {
	api := r.AWS.IAM
	listed, err := api.ListPolicyVersions(ctx, &iam.ListPolicyVersionsInput{PolicyArn: &arn})
	if isMissing(err) {
		_, err = api.CreatePolicy(ctx, &iam.CreatePolicyInput{PolicyName: &name, Path: new(r.iamPath()), PolicyDocument: &document, Tags: r.iamTags()})
		if err == nil {
			r.did("Made the policy %s.", name)
		}
		return err
	} else if err != nil {
		return err
	}
	var older []types.PolicyVersion
	for _, version := range listed.Versions {
		if !version.IsDefaultVersion {
			older = append(older, version)
			continue
		}
		current, err := api.GetPolicyVersion(ctx, &iam.GetPolicyVersionInput{PolicyArn: &arn, VersionId: version.VersionId})
		if err != nil || sameDocument(current.PolicyVersion.Document, document) {
			return err
		}
	}
	const mostVersions = 5
	if len(listed.Versions) >= mostVersions {
		oldest := slices.MinFunc(older, func(a, b types.PolicyVersion) int { return a.CreateDate.Compare(*b.CreateDate) })
		if _, err := api.DeletePolicyVersion(ctx, &iam.DeletePolicyVersionInput{PolicyArn: &arn, VersionId: oldest.VersionId}); err != nil {
			return err
		}
	}
	_, err = api.CreatePolicyVersion(ctx, &iam.CreatePolicyVersionInput{PolicyArn: &arn, PolicyDocument: &document, SetAsDefault: true})
	if err == nil {
		r.did("Brought the policy %s up to date.", name)
	}
	return err
}
