package unsaved

import (
	"context"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	secrettypes "github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func init() {
	maps.Copy(finders, map[string]finder{
		"aws_iam_role": (*search).role, "aws_iam_instance_profile": (*search).profile, "aws_iam_openid_connect_provider": (*search).issuer,
		"aws_kms_key": (*search).key, "aws_secretsmanager_secret": (*search).secret,
	})
}

func (s *search) role(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	roles, err := awsclient.All(ctx, iam.NewListRolesPaginator(s.AWS.IAM, nil), func(page *iam.ListRolesOutput) []types.Role { return page.Roles })
	return those(roles, func(r types.Role) (match, bool) {
		return match{id: *r.RoleName, arn: *r.Arn, made: r.CreateDate}, s.isNamed(ctx, b, "name", r.RoleName)
	}), err
}

func (s *search) profile(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	profiles, err := awsclient.All(ctx, iam.NewListInstanceProfilesPaginator(s.AWS.IAM, nil),
		func(page *iam.ListInstanceProfilesOutput) []types.InstanceProfile { return page.InstanceProfiles })
	return those(profiles, func(p types.InstanceProfile) (match, bool) {
		return match{id: *p.InstanceProfileName, arn: *p.Arn, made: p.CreateDate}, s.isNamed(ctx, b, "name", p.InstanceProfileName)
	}), err
}

func (s *search) issuer(ctx context.Context, _ *tfmodel.Block) ([]match, error) {
	cluster, err := s.describeCluster(ctx)
	if err != nil || cluster.Identity == nil {
		return nil, err
	}
	out, err := s.AWS.IAM.ListOpenIDConnectProviders(ctx, nil)
	if err != nil {
		return nil, err
	}
	return those(out.OpenIDConnectProviderList, func(p types.OpenIDConnectProviderListEntry) (match, bool) {
		return match{id: *p.Arn, arn: *p.Arn}, strings.HasSuffix(*p.Arn, strings.TrimPrefix(*cluster.Identity.Oidc.Issuer, "https:/"))
	}), nil
}

func (s *search) key(ctx context.Context, b *tfmodel.Block) (matches []match, _ error) {
	keys, err := awsclient.All(ctx, kms.NewListKeysPaginator(s.AWS.KMS, nil), func(page *kms.ListKeysOutput) []kmstypes.KeyListEntry { return page.Keys })
	for _, key := range keys {
		out, err := s.AWS.KMS.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: key.KeyId})
		if awsclient.Code(err) == "AccessDeniedException" { // and so is somebody else's
			continue
		} else if err != nil {
			return nil, err
		}
		if k := out.KeyMetadata; k.KeyState == kmstypes.KeyStateEnabled && s.is(ctx, k.Description, b.Get("description")) {
			matches = append(matches, match{id: *k.KeyId, arn: *k.Arn, made: k.CreationDate})
		}
	}
	return matches, err
}

func (s *search) secret(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	secrets, err := awsclient.All(ctx, secretsmanager.NewListSecretsPaginator(s.AWS.Secrets, nil),
		func(page *secretsmanager.ListSecretsOutput) []secrettypes.SecretListEntry { return page.SecretList })
	return those(secrets, func(e secrettypes.SecretListEntry) (match, bool) {
		return match{id: *e.ARN, arn: *e.ARN, made: e.CreatedDate}, s.isNamed(ctx, b, "name", e.Name)
	}), err
}
