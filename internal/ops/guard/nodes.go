package guard

import (
	"context"
	"fmt"
	"slices"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

var groupTypes = []string{"aws_eks_node_group", "aws_autoscaling_group"}

// newGroups returns the groups that the state lacks.
func (s *Stack) newGroups() []*tfmodel.Block {
	return slices.DeleteFunc(s.wanted(groupTypes...), func(b *tfmodel.Block) bool { return s.State.Has(b.Address()) || b.Imported })
}

// checkSuccession refuses to swap groups in one deploy, unless the new ones are sure to be ready, and as large, first.
func (v *review) checkSuccession(ctx context.Context) error {
	leaving, arriving := v.deleted(groupTypes...), v.newGroups()
	if len(arriving) == 0 {
		return nil
	}
	const remedy = "For a new name, give the group `renamedFrom`. Otherwise add the new group and deploy, then remove the old one."
	for _, old := range leaving {
		if !v.waitsForSuccessors(old, arriving) {
			v.refuse(old.Address(), "would lose its machines before those of "+v.placeOf(arriving[0].Address())+" are ready", remedy)
			continue
		}
		size, err := v.platform.account.Size(ctx, old)
		if err != nil {
			return err
		}
		if least := leastOf(old); size > least && len(arriving) > 1 && slices.ContainsFunc(arriving, autoscaled) {
			v.refuse(old.Address(), fmt.Sprintf("has grown to %d machines, and it is not clear which new group should start with them", size), remedy)
		}
	}
	return nil
}

// checkGroupNames refuses a new group under the exact name of one that goes only after it is ready.
func (v *review) checkGroupNames(context.Context) error {
	for _, b := range v.newGroups() {
		argument := "name"
		if b.Type == "aws_eks_node_group" {
			argument = "node_group_name"
		}
		for _, old := range v.deleted(b.Type) {
			if name := old.Text(argument); name != "" && b.Get(argument).Is(name) {
				v.refuse(b.Address(), "has the name "+name+" of "+v.placeOf(old.Address())+", which goes only once the new group is ready",
					"To keep the old group, give the entry `renamedFrom`. Otherwise choose another `groupName`.")
			}
		}
	}
	return nil
}

// waitsForSuccessors finds the resource that depended on the old group and now depends on the new ones.
// aws-auth defeats that, since it drops the old group's row when it gains the new one's.
func (v *review) waitsForSuccessors(old tfstate.Resource, arriving []*tfmodel.Block) bool {
	for _, configMap := range v.State.Of("kubernetes_config_map_v1") {
		if slices.Contains(old.Dependencies, configMap.Address()) {
			return false
		}
	}
	return slices.ContainsFunc(v.State.Of("terraform_data"), func(r tfstate.Resource) bool {
		roster := v.block(r)
		return roster != nil && slices.Contains(r.Dependencies, old.Address()) &&
			!slices.ContainsFunc(arriving, func(b *tfmodel.Block) bool { return !roster.Waits(b) })
	})
}

func autoscaled(b *tfmodel.Block) bool {
	return b.Ignores("desired_size") || b.Ignores("desired_capacity")
}

func leastOf(group tfstate.Resource) int {
	type sizes struct {
		Min int `json:"min_size"`
	}
	attributes := tfstate.Decode[struct {
		sizes
		Managed []sizes `json:"scaling_config"`
	}](group)
	return append(attributes.Managed, attributes.sizes)[0].Min
}

// sizes returns the size at which each autoscaled group starts if it is created: that of the group it succeeds, within its own limits.
func (p *Platform) sizes(ctx context.Context, s *Stack) (map[string]int, error) {
	sizes := map[string]int{}
	for _, b := range slices.DeleteFunc(s.wanted(groupTypes...), func(b *tfmodel.Block) bool { return !autoscaled(b) }) {
		predecessors := slices.DeleteFunc(s.State.Of(b.Type), func(r tfstate.Resource) bool { return r.Name != b.Name })
		if len(predecessors) == 0 && len(s.newGroups()) == 1 {
			predecessors = s.deleted(groupTypes...)
		}
		reached := 0
		for _, r := range predecessors {
			size, err := p.account.Size(ctx, r)
			if err != nil {
				return nil, fmt.Errorf("cannot read the size of %s: %w", r.Address(), err)
			}
			reached += size
		}
		least, _ := b.Get("scaling_config", "min_size").Or(b.Get("min_size")).Int()
		most, _ := b.Get("scaling_config", "max_size").Or(b.Get("max_size")).Int()
		if reached > 0 {
			sizes[b.Path()] = min(max(reached, least), most)
		}
	}
	return sizes, nil
}
