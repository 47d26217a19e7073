package stacks

import (
	"cmp"
	"slices"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/hook"
)

// guarded returns what gives a stack its guard, and then fills it.
func guarded(fill func(*stack) error) func(*stack) error {
	return func(s *stack) (err error) {
		input := s.guardInput()
		// A destroy of every stack begins with those that hold no data themselves.
		anyProtected := slices.ContainsFunc([]string{config.ClusterStack, config.LustreStack, config.EfsStack}, func(name string) bool {
			return s.Needs(name) && s.protects(name)
		}) || s.RunsNomad() && s.protects(config.NomadStack)
		s.guard, err = constructs.NewGuard(s.scope, "guard", constructs.GuardProps{
			Name: s.Name, Region: s.Region, Credentials: s.Credentials, Account: s.Account, ProxyURL: input.Proxy,
			Protect: &input.Protect, RefuseDestroy: &anyProtected, GiveUp: input.GiveUp, SeparateFrom: input.SeparateFrom, Adopted: input.Adopted,
		})
		if err != nil {
			return err
		}
		return fill(s)
	}
}

func (s *stack) target() hook.Target {
	return hook.Target{Cluster: s.Name, Region: s.Region, Profile: s.Profile, Role: s.AssumeRole}
}

func (s *stack) guardInput() hook.Guard {
	input := hook.Guard{
		Target: s.target(), Account: s.Account,
		Protect: s.protects(s.name), GiveUp: s.givenUp(), SeparateFrom: s.SeparateFrom, Adopted: s.Adopted(),
	}
	if s.Cluster != nil {
		input.Proxy = s.Cluster.ProxyURL
	}
	return input
}

// givenUp returns `giveUp`, with renamed entries under the names that their resources have.
func (c *composer) givenUp() []string {
	places := slices.Clone(c.GiveUp)
	for old, now := range c.Renamed() {
		if i := slices.Index(c.GiveUp, now); i >= 0 {
			places[i] = old
		}
	}
	return places
}

// protects goes by the section that a stack belongs to, or by the top if that is silent or gone.
func (c *composer) protects(name string) bool {
	var own *bool
	switch name {
	case config.LustreStack:
		if c.Lustre != nil {
			own = c.Lustre.Protect
		}
	case config.EfsStack, config.NomadStack:
		if c.Needs(config.EfsStack) {
			own = c.Nomad.Efs.Protect
		}
	default:
		if c.Cluster != nil {
			own = c.Cluster.Protect
		}
	}
	return *cmp.Or(own, c.Protect, new(true))
}
