// Package bootstrap makes what must exist before a team's first deploy: the state's bucket, and the roles of a pipeline.
// It goes through the API, since there is no state yet to keep them in. Each step looks before it acts, so it can be run again.
package bootstrap

import (
	"context"
	"fmt"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Report says what there is now.
type Report struct {
	Bucket string `json:"bucket"`
	// Changes is empty if all was as it should be.
	Changes []string `json:"changes"`
	// PlanRole and DeployRole are ARNs, if roles were asked for.
	PlanRole   string `json:"planRole,omitempty"`
	DeployRole string `json:"deployRole,omitempty"`
}

type run struct {
	*deployed.Platform
	*Report
	bucket tfstate.Bucket
}

func (r run) did(format string, args ...any) {
	r.Changes = append(r.Changes, fmt.Sprintf(format, args...))
}

// Run makes the bucket, moves local state into it and, unless github is nil, makes the roles. The report holds what was done before a failure too.
func Run(ctx context.Context, p *deployed.Platform, github *GitHub) (Report, error) {
	bucket, inS3 := p.Files.(tfstate.Bucket)
	report := Report{Bucket: bucket.Name, Changes: []string{}}
	if !inS3 {
		suggested := strings.Join([]string{"drydock", p.Place.Account, p.Config.Region}, "-")
		return report, fmt.Errorf("the configuration names no bucket for its state; add this, and run the command again:\n  state:\n    s3: {bucket: %s}", suggested)
	}
	r := run{p, &report, bucket}
	steps := []func(context.Context) error{r.ensureBucket, r.moveState}
	if github != nil {
		if err := github.check(p.Config); err != nil {
			return report, err
		}
		steps = append(steps, func(ctx context.Context) error { return r.ensureRoles(ctx, *github) })
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return report, err
		}
	}
	return report, nil
}

func (r Report) String() string {
	var text strings.Builder
	for _, change := range r.Changes {
		fmt.Fprintln(&text, change)
	}
	if r.PlanRole != "" {
		fmt.Fprintf(&text, "The role that plans is %s\nThe role that deploys is %s\n", r.PlanRole, r.DeployRole)
	}
	return text.String()
}

// Unlisted returns the entries that would admit the roles to the cluster, if the configuration lacks one.
func (r Report) Unlisted(p *config.Platform) string {
	if p.Cluster == nil || r.DeployRole == "" {
		return ""
	}
	listed := map[string]bool{}
	for _, entry := range p.Cluster.Access {
		listed[entry.Principal] = true
	}
	if listed[r.PlanRole] && listed[r.DeployRole] {
		return ""
	}
	return fmt.Sprintf("cluster:\n  access:\n    github-plan: {principal: %q, policies: {AmazonEKSAdminViewPolicy: {}}}\n"+
		"    github-deploy: {principal: %q, policy: clusterAdmin}\n", r.PlanRole, r.DeployRole)
}
