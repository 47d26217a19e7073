//go:build rehearsal

package rehearsal_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/test/mistakes"
)

// strict is testdata/strict.yaml, deployed.
type strict struct {
	*rehearsal.Session
	*awsclient.Clients
	platform *config.Platform
	cluster  *ekstypes.Cluster
}

// One platform serves every case. Each shows a failure beside the success that differs from it in one thing, and mends what it breaks.
func TestNoSuccessIsHardCoded(t *testing.T) {
	t.Parallel()
	session, platform, ctx := openSession(t, "testdata/strict.yaml", rehearsal.Options{DeployOnly: true, Out: t.Output()})
	s := &strict{Session: session, Clients: session.Stage.AWS, platform: platform}
	must(t, s.deploy(t, "", nil))
	must(t, s.CheckPodIdentities(ctx))
	s.cluster = answered(s.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &platform.Name})).Cluster

	t.Run("a webhook with no ready pod", s.webhookWithoutPods)
	t.Run("a webhook behind a closed port", s.webhookBehindAClosedPort)
	t.Run("a webhook with a new authority", s.webhookWithANewAuthority)
	t.Run("a pod that comes before its association", s.earlyPod)
	t.Run("policies", s.policies)
	t.Run("principals", s.principals)
	t.Run("requests that break their models", s.models)
	t.Run("endpoint services", s.endpoints)
	t.Run("add-ons", s.addons)
	t.Run("an instance refresh", s.instanceRefresh)
	t.Run("full reservations", s.fullReservations)
	t.Run("a managed group's image", s.managedImages)
}

// deploy synthesizes, edits the output if an edit is given, and deploys a stack or all.
func (s *strict) deploy(t *testing.T, stack string, edit func(*mistakes.Output)) error {
	t.Helper()
	if s.Edit = nil; edit != nil {
		s.Edit = mistakes.Mistake{Break: edit}.Apply
	}
	must(t, s.Synth(t.Context()))
	return s.Driver.Deploy(t.Context(), stack)
}

func (s *strict) unjudged() string { return fmt.Sprint(s.Stage.Gateway.Unjudged.Entries()) }

// comesTo waits until Kubernetes' controllers and caches have caught up, and a try fails with the text or, with none, succeeds.
func comesTo(t *testing.T, text string, try func() error) {
	t.Helper()
	comesToWithin(t, time.Minute, text, try)
}

func comesToWithin(t *testing.T, patience time.Duration, text string, try func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = try()
		return last == nil && text == "" || last != nil && text != "" && strings.Contains(last.Error(), text), nil
	})
	if err != nil {
		t.Fatalf("it gives %v; want %q", last, text)
	}
}
