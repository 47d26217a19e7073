package main

import (
	"cmp"
	"errors"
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
		Example:   "  drydock init\n  drydock init hyperpod --region us-east-2 --allow 203.0.113.7/32\n  drydock init --ci github",
		ValidArgs: scaffold.Kinds(),
		Args:      initFlagsFit,
	}
	var project scaffold.Project
	cmd.Flags().StringVar(&project.Name, "name", "", "the platform's `NAME` (default: the folder's)")
	cmd.Flags().StringVar(&project.Region, "region", "", "the AWS `REGION` (default: AWS_REGION, or us-west-2)")
	cmd.Flags().StringVar(&project.Allow, "allow", "", "the `CIDR` that may reach the Kubernetes API (default: a placeholder that admits nobody)")
	ci := cmd.Flags().String("ci", "", "for the configuration that is there, write the workflows of a `PIPELINE`: github")
	file, branch := configFlag(cmd), branchFlag(cmd)
	for _, name := range []string{"name", "region", "allow"} {
		cmd.MarkFlagsMutuallyExclusive("ci", name)
	}
	reported(cmd, func(args []string) (*initReport, error) {
		if cmd.Flags().Changed("ci") {
			return writeWorkflows(cmd, *ci, *file, *branch)
		}
		project.Kind = append(args, scaffold.Kinds()[0])[0]
		return writeProject(project)
	})
	return cmd
}

// initFlagsFit refuses a kind of project beside --ci, and the flags of that without it.
func initFlagsFit(cmd *cobra.Command, args []string) error {
	switch changed := cmd.Flags().Changed; {
	case changed("ci") && len(args) > 0:
		return errors.New("--ci is for a project that exists; run init without it first")
	case !changed("ci") && (changed("config") || changed("branch")):
		return errors.New("--config and --branch go with --ci")
	}
	return cobra.MaximumNArgs(1)(cmd, args)
}

type initReport struct {
	Files []string `json:"files"`
	text  string
}

func (r initReport) String() string { return r.text }

func writeProject(project scaffold.Project) (*initReport, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w; change to one that exists", err)
	}
	project.Name = cmp.Or(project.Name, scaffold.NameFor(dir))
	project.Region = cmp.Or(project.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), "us-west-2")
	written, err := project.Write(dir)
	if err != nil {
		return nil, err
	}
	text := fmt.Sprintf("Wrote %s for %s in %s.\n", strings.Join(written, ", "), project.Name, project.Region)
	switch {
	case project.Kind == "nomad":
	case project.Allow == "":
		text += "Nobody can reach the Kubernetes API yet. Before you deploy to AWS, put your public address in cluster.publicAccessCidrs.\n"
	case project.Allow == everyAddress:
		text += "Any address may reach the Kubernetes API, though only with IAM credentials. Narrow cluster.publicAccessCidrs.\n"
	}
	return &initReport{written, text + "\nNext:\n  drydock check       name mistakes, in seconds\n  drydock rehearse    deploy against local services, in minutes\n" +
		"  drydock doctor      ask your AWS account whether it fits\n  drydock deploy      build it on AWS, which bills for it\n"}, nil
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
