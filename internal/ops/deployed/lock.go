package deployed

import (
	"context"
	"fmt"
	"time"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Lock is held on a stack's state.
type Lock struct {
	tfstate.Lock
	// Free is the command that frees it. A local lock has none, since it ends with its process.
	Free string `json:"free,omitempty"`
}

// Lock returns a stack's, or nil.
func (p *Platform) Lock(ctx context.Context, stack string) (*Lock, error) {
	held, err := p.Files.Lock(ctx, p.Key(stack))
	if held == nil {
		return nil, err
	}
	lock := &Lock{Lock: *held}
	if p.Config.State.S3 != nil {
		lock.Free = p.Command("terraform", stack) + " -- force-unlock -force " + quoted(held.ID)
	}
	return lock, nil
}

func (l *Lock) String() string {
	text := fmt.Sprintf("locked by %s since %s.", l.Who, l.Created.UTC().Format(time.DateTime+" MST"))
	if l.Free == "" {
		return text + " That deploy is still running"
	}
	return text + " If that deploy is no longer running, free the lock:\n  " + l.Free
}
