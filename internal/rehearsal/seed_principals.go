package rehearsal

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/drydock/drydock/internal/emulator/stage"
)

// seedPrincipals makes the users and roles of cluster.access, since an access entry's principal must exist.
func (r *Session) seedPrincipals(ctx context.Context) error {
	if r.platform.Cluster == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(r.platform.Cluster.Access)) {
		if principal, err := arn.Parse(r.platform.Cluster.Access[name].Principal); err == nil && principal.AccountID == r.Stage.Place.Account {
			if err := r.createPrincipal(ctx, asAWSHasIt(principal)); err != nil {
				return err
			}
		}
	}
	return nil
}

// asAWSHasIt puts a role of Identity Center under the path that all of those have. An ARN without it then names nothing, as on AWS.
func asAWSHasIt(principal arn.ARN) arn.ARN {
	if name, bare := strings.CutPrefix(principal.Resource, "role/"); bare && strings.HasPrefix(name, "AWSReservedSSO_") {
		principal.Resource = "role/aws-reserved/sso.amazonaws.com/" + name
	}
	return principal
}

func (r *run) createPrincipal(ctx context.Context, principal arn.ARN) error {
	kind, rest, _ := strings.Cut(principal.Resource, "/")
	if kind == "role" {
		return r.createIdentities(ctx, principal)
	}
	if kind != "user" || rest == stage.Deployer || !r.isNew(principal.String()) {
		return nil
	}
	folder, name := path.Split("/" + rest)
	r.standIn("your user " + name + ", by a new one")
	_, err := r.Stage.AWS.IAM.CreateUser(ctx, &iam.CreateUserInput{Path: &folder, UserName: &name})
	return err
}
