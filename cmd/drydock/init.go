package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/input/schema"
	"github.com/drydock/drydock/internal/ops/scaffold"
)

const everyAddress = "0.0.0.0/0"

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "init [" + strings.Join(scaffold.Kinds(), "|") + "]",
		Short:     "Write a commented project into the working directory",
		Example:   "  drydock init\n  drydock init hyperpod --region us-east-2 --allow 203.0.113.7/32",
		ValidArgs: scaffold.Kinds(),
		Args:      cobra.MaximumNArgs(1),
	}
	var project scaffold.Project
	cmd.Flags().StringVar(&project.Name, "name", "", "the platform's `NAME` (default: the folder's)")
	cmd.Flags().StringVar(&project.Region, "region", "", "the AWS `REGION` (default: AWS_REGION, or us-west-2)")
	cmd.Flags().StringVar(&project.Allow, "allow", "", "the `CIDR` that may reach the Kubernetes API (default: a placeholder that admits nobody)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, err := os.Getwd()
		if err != nil {
			return fmt.Errorf("cannot find the working directory: %w; change to one that exists", err)
		}
		project.Kind = append(args, scaffold.Kinds()[0])[0]
		project.Name = cmp.Or(project.Name, scaffold.NameFor(dir))
		project.Region = cmp.Or(project.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), "us-west-2")
		written, err := project.Write(dir)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		fmt.Fprintf(out, "Wrote %s for %s in %s.\n", strings.Join(written, ", "), project.Name, project.Region)
		switch {
		case project.Kind == "nomad":
		case project.Allow == "":
			fmt.Fprintln(out, "Nobody can reach the Kubernetes API yet. Before you deploy to AWS, put your public address in cluster.publicAccessCidrs.")
		case project.Allow == everyAddress:
			fmt.Fprintln(out, "Any address may reach the Kubernetes API, though only with IAM credentials. Narrow cluster.publicAccessCidrs.")
		}
		fmt.Fprint(out, "\nNext:\n  drydock check       name mistakes, in seconds\n  drydock rehearse    deploy against local services, in minutes\n"+
			"  drydock doctor      ask your AWS account whether it fits\n  drydock deploy      build it on AWS, which bills for it\n")
		return nil
	}
	return cmd
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of drydock.yaml, for an editor",
		Example: "  drydock schema > " + schema.File,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(schema.JSON())
			return err
		},
	}
}
