package stacks

import (
	"cmp"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/hook"
)

// guarded returns what gives a stack its guard, and then fills it.
func guarded(fill func(*stack) error) func(*stack) error {
	return func(s *stack) (err error) {
		input := s.guardInput()
		// A destroy of every stack begins with those that hold no data themselves.
		anyProtected := slices.ContainsFunc(s.Stacks, func(other platform.Stack) bool { return other.HoldsData && other.Protected })
		s.guard, err = constructs.NewGuard(s.scope, "guard", constructs.GuardProps{
			Name: s.Name, Region: s.Region, Credentials: s.Credentials, Account: s.Account, ProxyURL: input.Proxy,
			StateCredentials: s.stateCredentials(), Protect: &input.Protect, RefuseDestroy: &anyProtected,
			GiveUp: input.GiveUp, SeparateFrom: input.SeparateFrom, Adopted: input.Adopted, Modules: input.Modules,
		})
		if err != nil {
			return err
		}
		s.follow(slices.Concat(stackgraph.After(s.name), s.Stack(s.name).After)...)
		return fill(s)
	}
}

func (s *stack) target() hook.Target { return s.Target() }

// stateCredentials are nil unless the state has a role of its own.
func (s *stack) stateCredentials() *constructs.Credentials {
	if own := s.options.StateCredentials(); own != s.Credentials {
		return &own
	}
	return nil
}

func (s *stack) guardInput() hook.Guard {
	input := hook.Guard{
		Target: s.target(), Account: s.Account,
		Protect: s.Stack(s.name).Protected, GiveUp: s.givenUp(), SeparateFrom: s.options.SeparateFrom, Adopted: s.Adopted,
	}
	if state := s.stateCredentials(); state != nil {
		input.State = new(platform.TargetOf(*state))
	}
	if input.Modules = !stackgraph.IsOwn(s.name); !slices.Contains(s.StackNames(), s.name) {
		input.Protect = *cmp.Or(s.options.Protect, new(true)) // its own has gone with its entry
	}
	if s.Cluster != nil {
		input.Proxy = s.Cluster.ProxyURL
	}
	return input
}

// givenUp returns `giveUp`, with renamed entries under the names that their resources have.
func (c *composer) givenUp() []string {
	places := slices.Clone(c.options.GiveUp)
	for old, now := range c.Renamed {
		if i := slices.Index(c.options.GiveUp, now); i >= 0 {
			places[i] = old
		}
	}
	return places
}
