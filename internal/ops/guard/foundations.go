package guard

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// foundations gives, for each type that others stand on, the arguments whose change replaces it.
var foundations = map[string][]string{
	"aws_vpc":            {"cidr_block"},
	"aws_subnet":         {"cidr_block", "availability_zone", "availability_zone_id"},
	"aws_security_group": nil,
}

// occupants have network interfaces in those.
var occupants = []string{
	"aws_eks_cluster", "aws_fsx_lustre_file_system", "aws_efs_mount_target", "aws_cloudformation_stack", "aws_eks_node_group", "aws_autoscaling_group",
	"aws_eks_fargate_profile", "aws_eks_addon", // the CNI names the subnets of pods
}

// checkFoundations refuses to take the network from under a later stack. AWS would let the routes
// and gateways go, and only then refuse the subnet.
func (v *review) checkFoundations(context.Context) error {
	var going []tfstate.Resource
	for _, r := range v.State.Resources {
		if arguments, isFoundation := foundations[r.Type]; isFoundation && (v.deletes(r) || v.changes(r, arguments...)) {
			going = append(going, r)
		}
	}
	stays := func(*Stack, tfstate.Resource) bool { return true } // until after this stack is deployed
	if v.emptied() {
		stays = (*Stack).keeps // retired stacks are emptied last
	}
	for _, r := range going {
		if holders := v.platform.standingOn(v.Stack, []tfstate.Resource{r}, stays); len(holders) > 0 {
			v.refuse(r.Address(), fmt.Sprintf("would delete %s from under %s", r.Text("id"), some(holders)),
				"Undo the change; zones can only be added at the end. Otherwise first move or remove what stands there, and deploy that alone.")
			break // the others follow from the same edit
		}
	}
	return nil
}

// changes reports whether the configuration is known to give any of the arguments a new value.
func (s *Stack) changes(r tfstate.Resource, arguments ...string) bool {
	return slices.ContainsFunc(arguments, func(argument string) bool {
		wanted := s.block(r).Get(argument)
		return wanted.Known() && wanted.Text() != r.Text(argument)
	})
}

func (s *Stack) keeps(r tfstate.Resource) bool { return s.block(r) != nil }

// standingOn returns the places of the resources in other stacks that are in any of the foundations, and stay.
func (p *Platform) standingOn(owner *Stack, resources []tfstate.Resource, stays func(*Stack, tfstate.Resource) bool) (places []string) {
	for _, foundation := range resources {
		if _, isFoundation := foundations[foundation.Type]; !isFoundation || foundation.Text("id") == "" {
			continue
		}
		for _, s := range p.Stacks {
			if s.Wanted != nil && !s.emptied() && slices.ContainsFunc(s.State.InModules, func(r tfstate.Resource) bool {
				return foundation.Type == "aws_subnet" && bytes.Contains(r.Attributes, []byte(foundation.Text("id")))
			}) {
				places = append(places, "modules."+s.Name)
			}
			for _, r := range s.State.Of(occupants...) {
				if s != owner && stays(s, r) && bytes.Contains(r.Attributes, []byte(foundation.Text("id"))) {
					places = append(places, place.Of(s.Name, r.Address()))
				}
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}
