package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/ops/adopt"
	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func adoptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "adopt --cluster NAME",
		Short: "Write a configuration that imports a live EKS cluster",
		Long: "Write drydock.yaml and imports.yaml for a cluster that was made by other means, with its node groups,\n" +
			"add-ons, access entries and roles under their own names. This only reads from AWS; the next deploy imports them.",
		Example: "  drydock adopt --cluster prod --region us-west-2\n" +
			"  drydock adopt --cluster prod --region us-west-2 --network --out platforms/prod",
		Args: cobra.NoArgs,
	}
	var target hook.Target
	targetFlags(cmd, &target)
	network := cmd.Flags().Bool("network", false, "import the VPC too, with its subnets, gateways, route tables and security groups")
	out := cmd.Flags().String("out", "", "the `FOLDER` to write to (default: the cluster's name)")
	force := cmd.Flags().Bool("force", false, "replace the two files if they exist")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkTarget(target).Err(); err != nil {
			return err
		}
		dir := cmp.Or(*out, target.Cluster)
		if err := adopt.CheckFree(dir); err != nil && !*force {
			return err
		}
		clients, place, err := awsclient.Connect(cmd.Context(), live.Login(target))
		if err != nil {
			return err
		}
		adoption, err := adopt.Read(cmd.Context(), clients, place, adopt.Options{
			Cluster: target.Cluster, Network: *network,
			Profile: target.Profile, Role: target.Role, ExternalID: target.ExternalID, SessionName: target.SessionName,
		})
		if err != nil {
			return err
		}
		file, err := adoption.Write(dir, *force)
		if err == nil {
			reportAdoption(cmd.OutOrStdout(), adoption, file)
		}
		return err
	}
	return cmd
}

func reportAdoption(out io.Writer, adoption *adopt.Adoption, file string) {
	fmt.Fprintf(out, "Wrote %s and its imports. Nothing in AWS was changed.\n", file)
	counts := adoption.Counts()
	for _, stack := range stackgraph.Names() {
		if counts[stack] > 0 {
			fmt.Fprintf(out, "  %-8s %3d to import\n", stack, counts[stack])
		}
	}
	fmt.Fprintln(out, "\nNot imported, or not wholly:")
	for _, note := range adoption.Notes {
		fmt.Fprintln(out, "  -", note)
	}
	fmt.Fprintf(out, "\nTo import, choose where the state goes, then run: drydock deploy --config %s\n", file)
}
