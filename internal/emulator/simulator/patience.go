package simulator

import (
	"context"
	"time"
)

// longestWait is for a deploy that never falls quiet, as when it keeps retrying something else.
const longestWait = 5 * time.Minute

// mayYetChange reports whether the deploy is still doing something that could bring what has been lacking since that time.
func (s *Simulator) mayYetChange(since time.Time) bool {
	return s.Gateway.Activity.Idle() < s.Patience && time.Since(since) < longestWait
}

// patiently repeats a check that fails while that may yet change, and once more afterwards.
func (s *Simulator) patiently(ctx context.Context, check func() error) error {
	for since := time.Now(); ; {
		again := s.mayYetChange(since)
		if err := check(); err == nil || !again {
			return err
		}
		select {
		case <-time.After(3 * time.Second):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
