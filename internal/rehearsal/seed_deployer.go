package rehearsal

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/drydock/drydock/config"
)

// listedAdmins returns the principals that cluster.access makes admins of the whole cluster.
func listedAdmins(p *config.Platform) (admins []arn.ARN) {
	if p.Cluster == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.Cluster.Access)) {
		entry := p.Cluster.Access[name]
		if admin, err := arn.Parse(entry.Principal); err == nil && entry.AdministersCluster() {
			admins = append(admins, admin)
		}
	}
	return admins
}

// listedDeployer returns the admin who is taken to have set the platform up. Only the
// first configuration counts: an edit does not change who sits at the keyboard.
func (r *Session) listedDeployer() (arn.ARN, bool) {
	first := r.platforms()[0]
	for _, admin := range listedAdmins(first) {
		if first.AssumeRole == "" && admin.AccountID == r.place().Account {
			return admin, true
		}
	}
	return arn.ARN{}, false
}

func (r *Session) seedDeployer(ctx context.Context) error {
	admin, listed := r.listedDeployer()
	if !listed {
		return nil
	}
	return r.deployAs(ctx, admin, ": on AWS you must deploy as a listed clusterAdmin")
}

func (r *run) deployAs(ctx context.Context, principal arn.ARN, caveat string) error {
	principal = asAWSHasIt(principal)
	if err := r.createPrincipal(ctx, principal); err != nil {
		return fmt.Errorf("cannot make %s to deploy as: %w", principal, err)
	}
	r.Stage.ActAs(principal.String())
	r.standIn("you, by " + principal.String() + caveat)
	return nil
}
