// Package sweep removes what a deleted EKS cluster left in its VPC: the load balancers,
// target groups, network interfaces and security groups that Kubernetes made, and Karpenter's instances.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Target bounds a sweep: it touches only what is in the VPC and has the cluster's exact name.
type Target struct {
	// Account is the one that the clients reach.
	Account, Cluster, VpcID string
	// KeepGroups are security groups not to delete, whatever their tags say.
	KeepGroups []string
}

// Sweeper sweeps one target.
type Sweeper struct {
	Target
	AWS *awsclient.Clients
	// Pause is the time between two rounds, and Patience how long AWS may take to release things.
	Pause, Patience time.Duration
	Out             io.Writer
}

// The refusals that come before anything is touched.
var (
	ErrClusterExists = errors.New("a sweep would break a live cluster; destroy the cluster first")
	ErrNoVpc         = errors.New("check its id, the region and the account")
	errDeleting      = errors.New("it is being deleted")
)

// List prints what Delete would do.
func (s *Sweeper) List(ctx context.Context) error {
	if err := errors.Join(s.checkCluster(ctx), s.checkVpc(ctx)); err != nil {
		return err
	}
	found, err := s.survey(ctx)
	if err != nil {
		return err
	}
	v := s.judge(found)
	s.section("Left by cluster "+s.Cluster+" in "+s.VpcID+", and deleted by --yes", v.leftovers)
	s.section("Left by the cluster, but held", v.held)
	if len(v.leftovers)+len(v.held) == 0 {
		fmt.Fprintf(s.Out, "Cluster %s left nothing to sweep in %s.\n", s.Cluster, s.VpcID)
	}
	s.reportUntouched(ctx, v)
	return nil
}

// Delete deletes the leftovers, in rounds, until none remains. It fails if any has to stay.
func (s *Sweeper) Delete(ctx context.Context) error {
	if err := s.checkVpc(ctx); err != nil {
		return err
	}
	r := &run{Sweeper: s, deleted: map[string]bool{}, refused: map[string]error{}}
	for deadline := time.Now().Add(s.Patience); ; {
		done, err := r.round(ctx)
		// A thing can go between being listed and having its tags read.
		if err != nil && !isGone(err) && !errors.Is(err, errDeleting) {
			return err
		}
		if late := time.Now().After(deadline) && !r.progress; late && err != nil {
			return err
		} else if done || late {
			return r.finish(ctx)
		}
		if !r.progress {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(s.Pause):
			}
		}
	}
}

// run is one Delete under way.
type run struct {
	*Sweeper
	last verdict
	// deleted and refused hold the outcomes so far, by each thing's description.
	deleted map[string]bool
	refused map[string]error
	// progress says that the last round deleted something new.
	progress, toldOfWait bool
}

func (r *run) round(ctx context.Context) (done bool, err error) {
	r.progress = false
	// Each time, since a cluster of that name may be created while a sweep waits.
	if err := r.checkCluster(ctx); err != nil {
		return false, err
	}
	found, err := r.survey(ctx)
	if err != nil {
		return false, err
	}
	r.last = r.judge(found)
	pending := len(r.last.fading)
	for _, item := range r.last.leftovers {
		name := item.String()
		if r.refusedForGood(item) {
			continue
		}
		pending++
		switch err := item.remove(ctx, r.AWS); {
		case ctx.Err() != nil:
			return false, ctx.Err()
		case err != nil && !isGone(err):
			r.refused[name] = err
		case !r.deleted[name]:
			r.deleted[name], r.progress = true, true
			delete(r.refused, name)
			fmt.Fprintln(r.Out, "Deleted", name)
		}
	}
	// What is merely busy may be waiting for the very thing that AWS refused for good.
	if !r.progress && slices.ContainsFunc(r.last.leftovers, r.refusedForGood) {
		return true, nil
	}
	if pending > 0 && !r.progress && !r.toldOfWait {
		r.toldOfWait = true
		fmt.Fprintf(r.Out, "Waiting up to %s for AWS to release the rest\n", r.Patience)
	}
	return pending == 0, nil
}

func (r *run) refusedForGood(item thing) bool {
	err := r.refused[item.String()]
	return err != nil && !isBusy(err)
}

func (r *run) finish(ctx context.Context) error {
	r.reportUntouched(ctx, r.last)
	remaining := r.last.held
	for _, item := range r.last.leftovers {
		reason := "AWS still lists it"
		if err := r.refused[item.String()]; err != nil {
			reason = err.Error()
		}
		remaining = append(remaining, item.noting(reason))
	}
	if len(remaining) > 0 {
		return fmt.Errorf("cluster %s left these in %s, and they could not be deleted:\n%sRemove what holds them, then destroy or sweep again", r.Cluster, r.VpcID, lines(remaining))
	}
	fmt.Fprintf(r.Out, "Swept %s after cluster %s: %d deleted.\n", r.VpcID, r.Cluster, len(r.deleted))
	return nil
}

func (s *Sweeper) checkCluster(ctx context.Context) error {
	out, err := s.AWS.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &s.Cluster})
	switch {
	case awsclient.Code(err) == "ResourceNotFoundException":
		return nil
	case err != nil:
		return fmt.Errorf("cannot tell whether cluster %s still exists: %w; a sweep needs eks:DescribeCluster", s.Cluster, err)
	case out.Cluster != nil && out.Cluster.Status == ekstypes.ClusterStatusDeleting:
		return fmt.Errorf("cluster %s still exists: %w; sweep when it is gone", s.Cluster, errDeleting)
	default:
		return fmt.Errorf("cluster %s exists: %w", s.Cluster, ErrClusterExists)
	}
}

func (s *Sweeper) checkVpc(ctx context.Context) error {
	_, err := s.AWS.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{s.VpcID}})
	switch {
	case isGone(err):
		return fmt.Errorf("there is no VPC %s: %w", s.VpcID, ErrNoVpc)
	case err != nil:
		return fmt.Errorf("cannot read VPC %s: %w", s.VpcID, err)
	default:
		return nil
	}
}

func isGone(err error) bool { return strings.HasSuffix(awsclient.Code(err), "NotFound") }

func isBusy(err error) bool {
	if awsclient.Code(err) == "InvalidParameterValue" { // which is how EC2 refuses an interface that is attached
		return strings.Contains(err.Error(), "in use")
	}
	return slices.Contains([]string{"DependencyViolation", "ResourceInUse", "InvalidNetworkInterface.InUse", "InvalidGroup.InUse"}, awsclient.Code(err))
}
