package main

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/ops/sweep"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

const sweepPatience = 20 * time.Minute

func sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep --cluster NAME --vpc ID",
		Short: "List or delete what a deleted cluster left in its VPC",
		Long: "List, or with --yes delete, the load balancers, target groups, network interfaces and security groups\n" +
			"that Kubernetes left in a VPC. Only what has the cluster's exact name is touched, and nothing while that\n" +
			"cluster exists. Volumes and snapshots are only reported. A sweep can be interrupted and run again.",
		Example: "  drydock sweep --cluster demo --vpc vpc-0123456789abcdef0 --region us-west-2\n" +
			"  drydock sweep --cluster demo --vpc vpc-0123456789abcdef0 --region us-west-2 --account 123456789012 --yes",
		Args: cobra.NoArgs,
	}
	var input hook.Sweep
	flags := cmd.Flags()
	targetFlags(cmd, &input.Target)
	flags.StringVar(&input.VpcID, "vpc", "", "the `ID` of the cluster's VPC")
	flags.StringVar(&input.Account, "account", "", "refuse any other AWS account than this `ID`")
	flags.StringSliceVar(&input.KeepGroups, "keep-group", nil, "the `ID` of a security group not to delete; may be repeated")
	yes := flags.Bool("yes", false, "delete what is listed")
	patience := flags.Duration("timeout", sweepPatience, "how long to wait for AWS to release things")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		sweeper, err := newSweeper(cmd.Context(), input, *patience, cmd.OutOrStdout())
		if err != nil {
			return err
		}
		if *yes {
			return sweeper.Delete(cmd.Context())
		}
		return sweeper.List(cmd.Context())
	}
	return cmd
}

// targetFlags adds the flags that name a cluster and the way to its account.
func targetFlags(cmd *cobra.Command, target *hook.Target) {
	flags := cmd.Flags()
	flags.StringVar(&target.Cluster, "cluster", "", "the cluster's exact `NAME`")
	flags.StringVar(&target.Region, "region", "", "the AWS `REGION` (default: that of the environment or the profile)")
	flags.StringVar(&target.Profile, "profile", "", "a `PROFILE` of the AWS CLI")
	flags.StringVar(&target.Role, "assume-role", "", "the `ARN` of a role to act as")
	flags.StringVar(&target.ExternalID, "external-id", "", "the external `ID` that the role asks for")
	flags.StringVar(&target.SessionName, "session-name", "", "the `NAME` of the role's session")
}

func checkTarget(target hook.Target) fault.List {
	var faults fault.List
	check.Name.Require(&faults, fault.At("--cluster"), target.Cluster)
	check.Region.Check(&faults, fault.At("--region"), target.Region)
	check.RoleArn.Check(&faults, fault.At("--assume-role"), target.Role)
	if target.Role == "" && target.Session != (hook.Session{}) {
		faults.Add(fault.At("--assume-role"), "", "is missing, and --external-id and --session-name go with it", "name the role")
	}
	return faults
}

func newSweeper(ctx context.Context, input hook.Sweep, patience time.Duration, out io.Writer) (*sweep.Sweeper, error) {
	faults := checkTarget(input.Target)
	check.ID("vpc", "a VPC").Require(&faults, fault.At("--vpc"), input.VpcID)
	check.Account.Check(&faults, fault.At("--account"), input.Account)
	for _, id := range input.KeepGroups {
		check.ID("sg", "a security group").Require(&faults, fault.At("--keep-group"), id)
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	login := live.Login(input.Target)
	login.Account = input.Account
	clients, place, err := awsclient.Connect(ctx, login)
	if err != nil {
		return nil, err
	}
	return &sweep.Sweeper{
		Target: sweep.Target{Account: place.Account, Cluster: input.Cluster, VpcID: input.VpcID, KeepGroups: input.KeepGroups},
		AWS:    clients, Pause: 5 * time.Second, Patience: patience, Out: out,
	}, nil
}
