package gateway

import (
	"regexp"
	"sync/atomic"
	"time"
)

// Activity tells how long it is since a deploy last did something.
type Activity struct{ last atomic.Int64 }

// Note says that it is doing something now.
func (a *Activity) Note() { a.last.Store(time.Now().UnixNano()) }

// Idle returns the time since the last Note.
func (a *Activity) Idle() time.Duration { return time.Since(time.Unix(0, a.last.Load())) }

var readOnlyAction = regexp.MustCompile(`^(Describe|Get|List|GET |HEAD )`)
