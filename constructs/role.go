package constructs

import (
	"cmp"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/dataawsserviceprincipal"
	"github.com/drydock/drydock/internal/providers/aws/iaminstanceprofile"
	"github.com/drydock/drydock/internal/providers/aws/iamrole"
	"github.com/drydock/drydock/internal/providers/aws/iamrolepolicy"
	"github.com/drydock/drydock/internal/providers/aws/iamrolepolicyattachment"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// IAM allows 64 characters, and Terraform appends 26 to a prefix.
const rolePrefixLimit = 38

// role is an IAM role, ours or the user's.
type role struct {
	resourceScope resourceScope
	name, arn     string
	// resource is nil for the user's role, which is given no policy.
	resource cdktf.TerraformResource
	// grants must exist before the role is used, and outlive its users.
	grants []dependable
}

// roleSettings are what a section says of its own role, in place of the landing zone.
type roleSettings struct{ exactName, boundary string }

func (s resourceScope) newRole(name string, trust iampolicy.Statement) *role {
	return s.newRoleAs(roleSettings{}, name, trust)
}

func (s resourceScope) newRoleAs(own roleSettings, name string, trust iampolicy.Statement) *role {
	iam := s.landingZone().Iam
	config := &iamrole.IamRoleConfig{
		Provider: s.provider, DependsOn: s.after(),
		Name:                tftext.Ptr(own.exactName),
		Path:                tftext.Ptr(iam.Path),
		PermissionsBoundary: s.boundaryArn(cmp.Or(own.boundary, iam.PermissionsBoundary)),
		AssumeRolePolicy:    tftext.Ptr(iampolicy.Document(trust)),
	}
	if own.exactName == "" { // role names are global to an account, and the same platform may be in two regions
		config.NamePrefix = namePrefix(iam.NamePrefix+name, rolePrefixLimit)
	}
	created := iamrole.NewIamRole(s.scope, new("role"), config)
	return &role{resourceScope: s, name: *created.Name(), arn: *created.Arn(), resource: created}
}

// boundaryArn takes a token for an ARN.
func (s resourceScope) boundaryArn(policy string) *string {
	if !check.Known(policy) || strings.HasPrefix(policy, "arn:") {
		return tftext.Ptr(policy)
	}
	return new(s.arn("iam::" + *s.caller().AccountId() + ":policy/" + strings.TrimPrefix(policy, "/")))
}

// createdRole returns the aws_iam_role that newRole made in this scope, or in the child with the given id. It is nil if there is none.
func (s resourceScope) createdRole(child ...string) cdktf.TerraformResource {
	var found cdk.IConstruct = s.scope
	for _, id := range append(child, "role") {
		if found = found.Node().TryFindChild(&id); found == nil {
			return nil
		}
	}
	created, _ := found.(cdktf.TerraformResource)
	return created
}

// instanceProfile returns the ARN of a new profile that holds the role.
func (s resourceScope) instanceProfile(name string, held *role, dependsOn *[]dependable) *string {
	iam := s.landingZone().Iam
	return iaminstanceprofile.NewIamInstanceProfile(s.scope, new("profile"), &iaminstanceprofile.IamInstanceProfileConfig{
		Provider: s.provider, DependsOn: dependsOn,
		NamePrefix: namePrefix(iam.NamePrefix+name, 100), Path: tftext.Ptr(iam.Path), Role: &held.name,
	}).Arn()
}

// arnWithoutPath is how the role appears in its sessions' ARNs.
func (r *role) arnWithoutPath() string {
	if account, _, found := strings.Cut(r.arn, ":role/"); found {
		return account + ":role/" + r.name
	}
	if s := r.resourceScope; r.resource != nil && s.landingZone().Iam.Path != "" {
		return s.arn("iam::" + *s.caller().AccountId() + ":role/" + r.name)
	}
	return r.arn
}

func existingRole(arn string) *role {
	if tftext.IsToken(arn) {
		parts := cdktf.Fn_Reverse(cdktf.Fn_Split(new("/"), &arn))
		return &role{arn: arn, name: *cdktf.Token_AsString(cdktf.Fn_Element(parts, number(0)), nil)}
	}
	return &role{arn: arn, name: arn[strings.LastIndex(arn, "/")+1:]}
}

// trustService lets an AWS service, such as "ec2", assume a role in any partition.
func (s resourceScope) trustService(service string) iampolicy.Statement {
	principal := dataawsserviceprincipal.NewDataAwsServicePrincipal(s.scope, new(service+"-principal"),
		&dataawsserviceprincipal.DataAwsServicePrincipalConfig{Provider: s.provider, ServiceName: &service})
	return iampolicy.Statement{Principal: map[string]string{"Service": *principal.Name()}, Action: []string{"sts:AssumeRole"}}
}

// attach gives the role policies, each an ARN or the name of an AWS managed policy.
func (r *role) attach(policies ...string) {
	if r.resource == nil {
		return
	}
	s := r.resourceScope
	for _, policy := range policies {
		id, arn := "policy-"+strings.ReplaceAll(policy, "/", "-"), policy
		if !strings.HasPrefix(policy, "arn:") {
			arn = s.arn("iam::aws:policy/" + policy)
		}
		if s.scope.Node().TryFindChild(&id) != nil {
			continue // the user named a policy that the role has anyway
		}
		r.grants = append(r.grants, iamrolepolicyattachment.NewIamRolePolicyAttachment(s.scope, &id,
			&iamrolepolicyattachment.IamRolePolicyAttachmentConfig{Provider: s.provider, Role: &r.name, PolicyArn: &arn}))
	}
}

// allow gives the role an inline policy.
func (r *role) allow(name string, statements ...iampolicy.Statement) {
	if r.resource == nil || len(statements) == 0 {
		return
	}
	r.grants = append(r.grants, iamrolepolicy.NewIamRolePolicy(r.resourceScope.scope, new("inline-"+name), &iamrolepolicy.IamRolePolicyConfig{
		Provider: r.resourceScope.provider, Role: &r.name, Name: &name, Policy: tftext.Ptr(iampolicy.Document(statements...)),
	}))
}

// checkPolicies checks a list for attach, which names each attachment after its policy.
func checkPolicies(faults *fault.List, path fault.Path, policies []string) {
	check.Each(faults, path, policies, func(path fault.Path, policy string) {
		if tftext.IsToken(policy) {
			faults.Add(path, "", "is a token, which cannot name a resource", "attach that policy to the construct's Role yourself")
		}
		check.Policy.Check(faults, path, policy)
	})
}
