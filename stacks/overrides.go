package stacks

import (
	"errors"
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
)

// override patches the finished stacks.
func (c *composer) override() (faults fault.List, _ error) {
	for _, name := range slices.Sorted(maps.Keys(c.options.Overrides)) {
		err := constructs.Override(c.app, c.options.Overrides[name])
		if mistakes, ofOptions := errors.AsType[*fault.Error](err); ofOptions {
			faults.Nest(fault.At("overrides", name), mistakes.Faults)
		} else if err != nil {
			return nil, err
		}
	}
	return faults, nil
}
