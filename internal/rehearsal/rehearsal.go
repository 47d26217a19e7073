// Package rehearsal deploys a platform against local services, checks it and
// destroys it, with the code and the programs that would do so on AWS.
package rehearsal

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/sys/tools"
)

// Options say how to rehearse.
type Options struct {
	// Tools holds NeededTools and the engine; and for a platform, tools.Apply and MoreTools.
	Tools *tools.Toolbox
	// Keep leaves the platform up until the context ends, instead of destroying it.
	Keep bool
	// ChartsDir holds copies of charts that are in repositories.
	ChartsDir string
	// FetchCharts pulls those that it lacks.
	FetchCharts bool
	// AllowExec lets the platform's modules run programs.
	AllowExec bool
	// Out gets the progress and the report. Default: nothing does.
	Out io.Writer
	// JSON, if set, gets a Report, also of a rehearsal that fails.
	JSON io.Writer
	// From, if set, is deployed first, so that the rehearsal is of a change.
	From *config.Platform
	// RequireBoundary, a policy's name or ARN, has the account deny every role that lacks it as its permissions boundary.
	RequireBoundary string
	// Policies, if any are given, are the IAM policies that allow all that the deployer may do.
	Policies []string
	// Binary is the drydock that destroy hooks run. Default: DRYDOCK_BIN.
	Binary string

	// Edit, if set, may change the output folder after each synthesis.
	Edit func(outDir string) error
	// DeployOnly ends the rehearsal after the deploy.
	DeployOnly bool
}

// NeededTools lists those that any rehearsal with these options runs. In the shell of one that is kept, the user may run any.
func (o Options) NeededTools() tools.Set {
	switch {
	case o.Keep:
		return slices.Concat(tools.Deploy, tools.Rehearse)
	case o.FetchCharts:
		return tools.Rehearse
	}
	return tools.Servers
}

// Run rehearses a platform, which it changes on the way. Its folder is kept only if it fails.
func Run(ctx context.Context, platform *config.Platform, options Options) error {
	began := time.Now()
	r, live, err := Open(ctx, platform, options)
	if err != nil {
		return err
	}
	err = r.perform(live, began)
	return r.finish(ctx, live, errors.Join(err, r.writeJSON(time.Since(began), r.checks(), err)))
}

func (r *Session) perform(ctx context.Context, began time.Time) error {
	acts := []func(context.Context) error{r.synth, r.deploy}
	if r.From != nil {
		acts = []func(context.Context) error{r.deployFirst, r.synth, r.deployChange}
	}
	acts = append(acts, r.CheckPodIdentities)
	if !r.DeployOnly {
		acts = append(acts, r.readBack, r.planAgain)
	}
	if !r.DeployOnly && !r.Keep {
		acts = append(acts, r.liftProtection, r.destroy, r.checkNothingLeft)
	}
	for _, act := range append(acts, r.checkNothingDialled) {
		if err := act(ctx); err != nil {
			return err
		}
	}
	r.report(time.Since(began), r.checks())
	if r.Keep {
		return r.explainKept()
	}
	return nil
}
