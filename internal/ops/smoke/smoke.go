// Package smoke tries a deployed platform as its users would. Each test removes what it makes, also when it fails or is interrupted.
package smoke

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/sys/clientset"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// DefaultImage has a shell and the AWS CLI.
const DefaultImage = "public.ecr.aws/aws-cli/aws-cli:latest"

// Subject is the platform, and how to try it.
type Subject struct {
	*deployed.Platform
	States map[string]tfstate.State
	// Image is that of the pods.
	Image string
	// Patience is how long one test may wait, which must allow for a node to be launched.
	Patience time.Duration
}

// Test is one trial. Its Kind holds nothing of the user's, and Of, if set, names their entry.
type Test struct {
	Kind, Of string
	Run      func(context.Context) error
}

// ErrNothingToTry ends a test for which the platform has no place.
var ErrNothingToTry = errors.New("the platform has nothing to try it with")

// Tests lists those that fit the platform.
func Tests(s Subject) []Test {
	return slices.Concat(s.clusterTests(), s.identityTests(), s.nomadTests())
}

// inCluster signs in for each test, since a token lasts only a quarter of an hour.
func (s Subject) inCluster(kind, of string, run func(context.Context, clientset.Interface) error) Test {
	return Test{kind, of, func(ctx context.Context) error {
		api, err := s.Kubernetes(ctx)
		if err != nil {
			return err
		}
		return run(ctx, api)
	}}
}

func (s Subject) await(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, s.Patience, true, done)
}
