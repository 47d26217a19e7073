package adopt

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func (r *reader) readOidcProvider(ctx context.Context) error {
	identity := r.cluster.Identity
	if identity == nil || identity.Oidc == nil || identity.Oidc.Issuer == nil {
		return nil
	}
	issuer := *identity.Oidc.Issuer
	arn := "arn:" + r.place.Partition() + ":iam::" + r.place.Account + ":oidc-provider/" + strings.TrimPrefix(issuer, "https://")
	out, err := r.aws.IAM.GetOpenIDConnectProvider(ctx, &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn})
	if awsclient.Code(err) == noSuchEntity {
		return nil
	}
	if err != nil {
		return err
	}
	r.oidcProvider = arn
	r.add(stackgraph.Cluster, "aws_iam_openid_connect_provider", r.Cluster, arn, args{
		"url": issuer, "client_id_list": out.ClientIDList, "thumbprint_list": out.ThumbprintList, "tags": r.iamTags(out.Tags),
	}).after(r.controlPlane)
	return nil
}

// readIrsaRoles finds the roles that service accounts assume, which only their trust ties to the cluster.
func (r *reader) readIrsaRoles(ctx context.Context) error {
	if r.oidcProvider == "" {
		return nil
	}
	roles, err := awsclient.All(ctx, iam.NewListRolesPaginator(r.aws.IAM, &iam.ListRolesInput{}), func(page *iam.ListRolesOutput) []types.Role { return page.Roles })
	for _, role := range roles {
		arn, trust := aws.ToString(role.Arn), document(role.AssumeRolePolicyDocument)
		if _, done := r.made[arn]; done {
			continue
		}
		switch ours, others := trusts(trust, r.oidcProvider); {
		case ours && others:
			r.note("Role %s is not imported: it trusts others beside this cluster.", arn)
		case ours:
			if _, err := r.role(ctx, stackgraph.Addons, arn); err != nil {
				return err
			}
		}
	}
	return err
}

// oneOrMany is a part of a policy that IAM lets be a list, or its one item.
type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(text []byte) error {
	if strings.HasPrefix(string(text), "[") {
		return json.Unmarshal(text, (*[]T)(list))
	}
	*list = make([]T, 1)
	return json.Unmarshal(text, &(*list)[0])
}

// trusts reports whether a trust policy names the principal, and whether it names any other.
func trusts(policy, principal string) (named, others bool) {
	var parsed struct {
		Statement oneOrMany[struct{ Principal map[string]oneOrMany[string] }]
	}
	if json.Unmarshal([]byte(policy), &parsed) != nil { // a principal of "*"
		return strings.Contains(policy, `"`+principal+`"`), true
	}
	for _, statement := range parsed.Statement {
		for _, principals := range statement.Principal {
			for _, one := range principals {
				named, others = named || one == principal, others || one != principal
			}
		}
	}
	return named, others
}
