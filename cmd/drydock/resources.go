package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// listedResource is what --json prints of each.
type listedResource struct {
	Path    string `json:"path"`
	Type    string `json:"type"`
	Address string `json:"address"`
}

func resourcesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resources [PATH]",
		Short:   "List the path and type of each resource, as overrides and waivers name them",
		Long:    "List the path and type of each resource that the configuration gives, or of those inside PATH. Those in your own modules are not listed.",
		Example: "  drydock resources\n  drydock resources nodes/managed/general --json",
		Args:    cobra.MaximumNArgs(1),
	}
	file := configFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the list as JSON, with each Terraform address")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		platform, err := app.Load(*file, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		platform.Overrides = nil // they add no resource, and a wrong path is what this list is for
		return withSynthesis(cmd, platform, func(dir string) error {
			listed, err := listResources(dir, strings.Trim(strings.Join(args, ""), "/"))
			if err != nil {
				return err
			}
			return printResources(cmd.OutOrStdout(), listed, *asJSON)
		})
	}
	return cmd
}

func listResources(dir, inside string) (listed []listedResource, _ error) {
	model, err := tfmodel.Load(dir)
	if err != nil {
		return nil, err
	}
	for _, stack := range model.Stacks {
		for _, b := range stack.Resources() {
			if b.Type != "terraform_data" && (inside == "" || strings.HasPrefix(b.Path()+"/", inside+"/")) {
				listed = append(listed, listedResource{b.Path(), b.Type, b.Address()})
			}
		}
	}
	if len(listed) == 0 && inside != "" {
		return nil, fmt.Errorf("no resource is at %s; leave out the path to list all", inside)
	}
	slices.SortFunc(listed, func(a, b listedResource) int { return cmp.Compare(a.Path, b.Path) })
	return listed, nil
}

func printResources(out io.Writer, listed []listedResource, asJSON bool) error {
	if asJSON {
		return printJSON(out, append([]listedResource{}, listed...))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PATH\tTYPE")
	for _, resource := range listed {
		fmt.Fprintf(table, "%s\t%s\n", resource.Path, resource.Type)
	}
	return table.Flush()
}
