package bootstrap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/permissions"
	"github.com/drydock/drydock/internal/ops/pipeline"
	"github.com/drydock/drydock/internal/synth/iampolicy"
)

// GitHub is the repository whose workflows plan and deploy.
type GitHub struct {
	// Repository is OWNER/NAME, and Branch the one that is deployed from.
	Repository, Branch string
	Policies           permissions.Policies
}

const (
	issuer   = "token.actions.githubusercontent.com"
	audience = "sts.amazonaws.com"
)

var repositoryName = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,38}/[\w.-]{1,100}$`)

func (g GitHub) check(p *config.Platform) error {
	if !repositoryName.MatchString(g.Repository) {
		return fmt.Errorf("--github %q is not a repository; write it as OWNER/NAME, in the case that GitHub shows", g.Repository)
	}
	return errors.Join(pipeline.CheckBranch(g.Branch), pipeline.Check(p))
}

// trust admits the repository's jobs whose subject has one of the endings. A newer repository's
// subject holds two ids, which the claim of its name makes it safe to leave open.
func (g GitHub) trust(provider string, onlyFromBranch bool, endings ...string) string {
	var subjects []string
	for _, ending := range endings {
		subjects = append(subjects, "repo:"+g.Repository+":"+ending, "repo:"+strings.Replace(g.Repository, "/", "@*/", 1)+"@*:"+ending)
	}
	exact := map[string][]string{issuer + ":aud": {audience}, issuer + ":repository": {g.Repository}}
	if onlyFromBranch { // any branch's workflow could name the environment
		exact[issuer+":ref"] = []string{"refs/heads/" + g.Branch}
	}
	return iampolicy.Document(iampolicy.Statement{
		Principal: map[string]string{"Federated": provider}, Action: []string{"sts:AssumeRoleWithWebIdentity"},
		Condition: iampolicy.Condition{"StringEquals": exact, "StringLike": {issuer + ":sub": subjects}},
	})
}

func (r run) ensureRoles(ctx context.Context, g GitHub) (err error) {
	provider := r.iamArn("oidc-provider/" + issuer)
	if err := r.ensureProvider(ctx, provider); err != nil {
		return fmt.Errorf("cannot have IAM trust GitHub: %w", err)
	}
	r.PlanRole, err = r.ensureRole(ctx, pipeline.PlanRole(r.Config), g.trust(provider, false, "pull_request", "ref:refs/heads/"+g.Branch), g.Policies.Plan)
	if err != nil {
		return err
	}
	r.DeployRole, err = r.ensureRole(ctx, pipeline.DeployRole(r.Config), g.trust(provider, true, "environment:"+r.Config.Name), g.Policies.Deploy)
	return err
}

func (r run) iamArn(resource string) string {
	return "arn:" + r.Place.Partition() + ":iam::" + r.Place.Account + ":" + resource
}

func (r run) iamPath() string { return cmp.Or(r.Config.Iam.Path, "/") }

// ensureProvider shares the account's one, whoever has made it.
func (r run) ensureProvider(ctx context.Context, arn string) error {
	found, err := r.AWS.IAM.GetOpenIDConnectProvider(ctx, &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn})
	switch {
	case isMissing(err):
		_, err = r.AWS.IAM.CreateOpenIDConnectProvider(ctx, &iam.CreateOpenIDConnectProviderInput{
			Url: new("https://" + issuer), ClientIDList: []string{audience}, Tags: r.iamTags(),
		})
	case err == nil && !slices.Contains(found.ClientIDList, audience):
		_, err = r.AWS.IAM.AddClientIDToOpenIDConnectProvider(ctx, &iam.AddClientIDToOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn, ClientID: new(audience)})
	default:
		return err
	}
	if err == nil {
		r.did("IAM now takes GitHub's tokens.")
	}
	return err
}
