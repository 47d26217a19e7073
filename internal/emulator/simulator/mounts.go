package simulator

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"slices"
	"time"

	core "k8s.io/api/core/v1"

	"github.com/drydock/drydock/internal/emulator/admission"
)

// kubeletSyncPeriod is how long a kubelet may take to write a changed Secret into a running pod.
const kubeletSyncPeriod = time.Minute

// mount is the key pairs in a pod's volumes.
type mount struct {
	pairs []tls.Certificate
	// staleSince is when its Secrets were first seen to hold others.
	staleSince time.Time
}

// sync takes the worst case, in which the kubelet had synced just before the change.
func (m mount) sync(current []tls.Certificate, now time.Time) mount {
	gone := func(old tls.Certificate) bool {
		return !slices.ContainsFunc(current, func(pair tls.Certificate) bool { return bytes.Equal(pair.Certificate[0], old.Certificate[0]) })
	}
	if m.staleSince = cmp.Or(m.staleSince, now); slices.ContainsFunc(m.pairs, gone) && now.Sub(m.staleSince) < kubeletSyncPeriod {
		return m
	}
	return mount{pairs: current}
}

// keyPairs returns what a pod can serve with. It is first called as the pod starts.
func (s *Simulator) keyPairs(ctx context.Context, pod core.Pod) ([]tls.Certificate, error) {
	current, err := admission.Mount(ctx, s.Kubernetes, pod)
	if err != nil {
		return nil, err
	}
	stored, _ := s.mounts.Load(pod.UID)
	last, _ := stored.(mount)
	next := last.sync(current, time.Now())
	s.mounts.Store(pod.UID, next)
	return next.pairs, nil
}
