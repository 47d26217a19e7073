package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/drydock/drydock/config"
)

// checkSamePlatform refuses a change that would start another platform and leave the first running.
func checkSamePlatform(from, to *config.Platform) error {
	switch {
	case from == nil:
		return nil
	case from.Name != to.Name || from.Region != to.Region:
		return fmt.Errorf("the first configuration is of %s in %s and the second of %s in %s; a new name or region starts another platform "+
			"and leaves the first running, so rehearse each alone", from.Name, from.Region, to.Name, to.Region)
	case (from.State.S3 == nil) != (to.State.S3 == nil) || from.State.S3 != nil && placeOf(*from.State.S3) != placeOf(*to.State.S3):
		return errors.New("the two configurations keep their state in different places, and it does not move by itself; give both the same `state`")
	}
	return nil
}

// placeOf leaves out who reaches the state, which may change.
func placeOf(state config.S3State) config.S3State {
	state.AssumeRole, state.ExternalID, state.SessionName = "", "", ""
	return state
}

// deployFirst deploys the configuration that the change starts from.
func (r *Session) deployFirst(ctx context.Context) error {
	wanted := r.platform
	defer r.become(wanted)
	r.become(r.From)
	r.detail("first the configuration that the change starts from")
	if err := r.synth(ctx); err != nil {
		return err
	}
	if err := r.Driver.Deploy(ctx, ""); err != nil {
		return err
	}
	r.Stage.Gateway.PublishImages() // time has passed, and an image that is not held moves on
	r.detail("then the change")
	return nil
}

func (r *Session) become(platform *config.Platform) {
	r.platform, r.Driver.Platform = platform, platform
}

// deployChange plans each stack once those before it are deployed, so that the summary is of what did happen.
func (r *Session) deployChange(ctx context.Context) error {
	defer func() {
		r.printf("\nThe change:\n%s\n\n", indent(strings.Split(strings.TrimSpace(r.record.Changes.String()), "\n")))
	}()
	findings, err := r.Driver.Check(ctx, "")
	if err := errors.Join(err, findings.Err("nothing was deployed")); err != nil {
		return err
	}
	for _, stack := range r.Driver.Stacks {
		done := r.begin("preview " + stack.Name)
		planned, err := r.Driver.Preview(ctx, stack)
		if err != nil {
			return err
		}
		r.record.Changes = append(r.record.Changes, planned)
		r.record.Changes.Annotate(findings, r.platform.Resolve().Renamed)
		if err := r.record.Changes.Blocked(); err != nil {
			return err
		}
		done(planned.Heading())
		if planned.Changed() {
			if err := r.Driver.Deploy(ctx, stack.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
