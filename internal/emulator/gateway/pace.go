package gateway

import (
	"context"
	"crypto/sha256"
	"strings"
	"sync"

	"golang.org/x/time/rate"
)

const (
	// quickRepeats covers the provider's confirmations: it reads some things ten times before it believes them.
	quickRepeats     = 20
	repeatsPerSecond = 2
)

type fingerprint [sha256.Size]byte

// pace slows down a call that the AWS provider keeps repeating. In a rehearsal it does not sleep between polls.
type pace struct {
	mu     sync.Mutex
	byCall map[fingerprint]*rate.Limiter
}

func (p *pace) wait(ctx context.Context, c *call) error {
	if !strings.Contains(c.request.UserAgent(), "terraform-provider-aws") {
		return nil
	}
	key := sha256.Sum256([]byte(c.action + " " + c.request.URL.String() + " " + string(c.body)))
	p.mu.Lock()
	limiter, seen := p.byCall[key]
	if !seen {
		limiter = rate.NewLimiter(repeatsPerSecond, quickRepeats)
		p.byCall[key] = limiter
	}
	p.mu.Unlock()
	return limiter.Wait(ctx)
}
