package gateway

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// blockages are the deletions whose last try was refused. The provider tries
// again for 15 minutes or more, since on AWS a holder may be on its way out.
type blockages struct {
	mu   sync.Mutex
	byID map[string]*blockage
}

type blockage struct {
	tries   int
	givenUp bool
}

// Blocked returns, by the resource's id, how often in a row its deletion has been refused because it is in use.
func (g *Gateway) Blocked() map[string]int {
	g.blockages.mu.Lock()
	defer g.blockages.mu.Unlock()
	tries := map[string]int{}
	for id, one := range g.blockages.byID {
		tries[id] = one.tries
	}
	return tries
}

// GiveUp has the next refusal to delete a blocked resource carry a code that the provider does not retry.
func (g *Gateway) GiveUp(id string) {
	g.blockages.mu.Lock()
	defer g.blockages.mu.Unlock()
	if one := g.blockages.byID[id]; one != nil {
		one.givenUp = true
	}
}

// note records a try, and reports whether it is the last.
func (b *blockages) note(id string, refused bool) (last bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byID[id] == nil {
		b.byID[id] = &blockage{}
	}
	b.byID[id].tries++
	if last = b.byID[id].givenUp; last || !refused {
		delete(b.byID, id)
	}
	return last
}

type holderList func(context.Context) ([]holder, error)

// inUsePatches refuse to delete what is in use, which moto would do.
func inUsePatches(s resourceLister, own *dependents, blocked *blockages) patches {
	// guard takes the parameter that names the resource, and AWS's words with a place for the one in subject.
	guard := func(resource, subject, words string, holds func(holder, string) bool, lists ...holderList) patch {
		return func(ctx context.Context, c *call) (*reply, error) {
			id, names := c.form.Get(subject), map[string]bool{}
			for _, list := range lists {
				holders, err := list(ctx)
				if err != nil {
					return nil, err
				}
				for _, h := range holders {
					if id != "" && holds(h, id) {
						names[h.name] = true
					}
				}
			}
			last := blocked.note(c.form.Get(resource), len(names) > 0)
			if len(names) == 0 {
				return s.moto.forward(ctx, c)
			}
			message := fmt.Sprintf(words, id) + " It is held by " + strings.Join(slices.Sorted(maps.Keys(names)), ", ") + "."
			if last {
				return c.refuse("RehearsalGaveUp", "DependencyViolation, which on AWS is retried until the timeout: "+message), nil
			}
			return c.refuse("DependencyViolation", message), nil
		}
	}
	uses := func(h holder, id string) bool { return slices.Contains(h.uses, id) }
	public := func(h holder, vpc string) bool { return h.publicIn == vpc }
	return patches{
		{"ec2", "DeleteSubnet"}: guard("SubnetId", "SubnetId", "The subnet '%s' has dependencies and cannot be deleted.",
			uses, own.holders, s.interfaces, s.instances, s.natGateways, s.endpoints, s.balancers),
		{"ec2", "DeleteSecurityGroup"}: guard("GroupId", "GroupId", "resource %s has a dependent object.",
			uses, own.holders, s.interfaces, s.instances, s.scalingGroups, s.endpoints, s.balancers, s.securityGroups),
		{"ec2", "DeleteVpc"}: guard("VpcId", "VpcId", "The vpc '%s' has dependencies and cannot be deleted.",
			uses, s.subnets, s.securityGroups, s.endpoints, s.internetGateways),
		{"ec2", "DetachInternetGateway"}: guard("InternetGatewayId", "VpcId",
			"Network %s has some mapped public address(es). Please unmap those public address(es) before detaching the gateway.",
			public, s.interfaces, s.natGateways, s.balancers),
	}
}
