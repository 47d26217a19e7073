package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/app"
)

// missingUpstream names the stacks that one needs and that are not deployed. A retired one is not needed.
func (d *Driver) missingUpstream(ctx context.Context, name string) (missing []string, _ error) {
	for _, stack := range d.Stacks {
		if !d.needs(name, stack.Name) || slices.Contains(d.Platform.Retire, stack.Name) {
			continue
		}
		held, err := d.state(ctx, stack)
		if err != nil {
			return nil, err
		}
		if !held.deployed() {
			missing = append(missing, stack.Name)
		}
	}
	return missing, nil
}

func (d *Driver) checkUpstream(ctx context.Context, name string) error {
	missing, err := d.missingUpstream(ctx, name)
	if err != nil {
		return err
	}
	if len(missing) > 0 {
		return fmt.Errorf("stack %s needs stacks that are not deployed: %s; deploy those first, or name no stack to deploy all in order",
			name, strings.Join(missing, ", "))
	}
	return nil
}

func (d *Driver) checkDependants(ctx context.Context, name string) error {
	var live []string
	for _, stack := range d.Stacks {
		if !d.needs(stack.Name, name) {
			continue
		}
		held, err := d.state(ctx, stack)
		if err != nil {
			return err
		}
		if len(held.managed()) > 0 {
			live = append(live, stack.Name)
		}
	}
	if len(live) > 0 {
		return fmt.Errorf("stack %s is needed by stacks that still hold resources: %s; destroy those first, or name no stack to destroy all in order",
			name, strings.Join(live, ", "))
	}
	return nil
}

// destroyable returns the chosen stacks that are deployed, if all of them may be destroyed.
// The others must be left alone: with its upstream gone, a stack cannot even be planned.
func (d *Driver) destroyable(ctx context.Context, name string) ([]app.Stack, error) {
	chosen, err := d.choose(name)
	if err != nil {
		return nil, err
	}
	if err := d.checkDependants(ctx, name); err != nil {
		return nil, err
	}
	var (
		deployed []app.Stack
		refusal  ProtectedError
	)
	for _, stack := range chosen {
		held, err := d.state(ctx, stack)
		if err != nil {
			return nil, err
		}
		protected, err := protectedIn(stack, held)
		if err != nil {
			return nil, err
		}
		refusal.Resources = append(refusal.Resources, protected...)
		if held.deployed() {
			deployed = append(deployed, stack)
		}
	}
	if len(refusal.Resources) > 0 {
		return nil, &refusal
	}
	return deployed, nil
}

// Protected is a resource that may not be destroyed.
type Protected struct {
	Stack, Address string
	// Undeployed is set when only AWS still protects it, because `protect: false` has not been deployed.
	Undeployed bool
}

// ProtectedError is Destroy's refusal. Nothing has been touched.
type ProtectedError struct {
	Resources []Protected
}

func (e *ProtectedError) Error() string {
	var text strings.Builder
	text.WriteString("nothing was destroyed, because these resources are protected:\n")
	for _, resource := range e.Resources {
		fmt.Fprintf(&text, "  %s: %s", resource.Stack, resource.Address)
		if resource.Undeployed {
			text.WriteString(" (`protect: false` is not deployed yet)")
		}
		text.WriteString("\n")
	}
	return text.String() + "To destroy them, set `protect: false` in the configuration, deploy, then destroy."
}

func protectedIn(stack app.Stack, held state) ([]Protected, error) {
	synthesized, err := readStack(stack)
	if err != nil {
		return nil, err
	}
	var protected []Protected
	for _, r := range held.managed() {
		wanted := synthesized.Resource[r.Type][r.Name]
		configured := wanted.Lifecycle.PreventDestroy
		if configured || r.deletionProtection() || wanted.ForceDestroy && r.keepsContent() {
			protected = append(protected, Protected{Stack: stack.Name, Address: r.Type + "." + r.Name, Undeployed: !configured})
		}
	}
	return protected, nil
}
