package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/analysis/cost"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/ops/pricelist"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func costCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Show what the platform costs in a month, at least and at most",
		Long: "Show what the platform costs in a month, by stack and item, from a dated table of " + upstream.PricesRegion + "'s prices.\n" +
			"What has no price there, or depends on use, is listed and not counted.",
		Example: "  drydock cost\n  drydock cost --live --json",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	isLive := cmd.Flags().Bool("live", false, "use your credentials to get today's prices in the platform's region from AWS's Price List API")
	reported(cmd, func([]string) (*cost.Estimate, error) {
		platform, err := app.Load(*file, cmd.ErrOrStderr())
		if err != nil {
			return nil, err
		}
		model, err := modelOf(cmd, platform)
		if err != nil {
			return nil, err
		}
		if *isLive {
			return liveCost(cmd, platform, inOrder(platform, model))
		}
		estimate := listedCost(inOrder(platform, model))
		if platform.Region != estimate.Region {
			estimate.Warnings = append(estimate.Warnings, fmt.Sprintf("the prices of %s may differ; --live gets those", platform.Region))
		}
		return &estimate, nil
	})
	return cmd
}

func inOrder(platform *config.Platform, model *tfmodel.Model) []cost.Stack {
	order := platform.Resolve().StackNames()
	return slices.SortedStableFunc(slices.Values(cost.Wanted(model)), func(a, b cost.Stack) int {
		return slices.Index(order, a.Name) - slices.Index(order, b.Name)
	})
}

func listedCost(stacks []cost.Stack) cost.Estimate {
	return cost.Of(stacks, cost.Listed, upstream.PricesRegion, time.Now())
}

func liveCost(cmd *cobra.Command, platform *config.Platform, stacks []cost.Stack) (*cost.Estimate, error) {
	clients, err := connectTo(cmd, platform.Resolve().Target())
	if err != nil {
		return nil, err
	}
	list := &pricelist.List{API: clients.Pricing, Region: platform.Region}
	if estimate := cost.Of(stacks, list.Prices(cmd.Context()), platform.Region, time.Now()); list.Err == nil {
		return &estimate, nil
	}
	return nil, list.Err
}

// costDifference compares the states with the stacks.
func costDifference(ctx context.Context, p *deployed.Platform, model *tfmodel.Model) (*cost.Difference, error) {
	states, err := p.States(ctx)
	if err != nil {
		return nil, err
	}
	var now []cost.Stack
	for name, state := range states {
		now = append(now, cost.Deployed(name, state))
	}
	return new(cost.Between(listedCost(now), listedCost(inOrder(p.Config, model)))), nil
}
