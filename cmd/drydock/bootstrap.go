package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/bootstrap"
	"github.com/drydock/drydock/internal/synth/app"
)

func bootstrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bootstrap",
		Short: "Make the state's bucket, move local state into it and, if asked, make GitHub's roles",
		Long: "Make the bucket that `state.s3` names: versioned, encrypted and private. Move local state into it, and keep the old copy.\n" +
			"With --github, also make a role that can only plan and one that deploys. Run it again when the platform needs more rights.",
		Example: "  drydock bootstrap\n  drydock bootstrap --github acme/platform",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	repository := cmd.Flags().String("github", "", "make roles for the workflows of the repository `OWNER/NAME`")
	branch := branchFlag(cmd)
	reported(cmd, func([]string) (*bootstrapReport, error) {
		p, err := openDeployed(cmd, *file)
		if err != nil {
			return nil, err
		}
		if err := app.Claim(app.OwnOutDir(p.Config)); err != nil { // a deploy would go on writing to the local state
			return nil, err
		}
		var github *bootstrap.GitHub
		if cmd.Flags().Changed("github") {
			github = &bootstrap.GitHub{Repository: *repository, Branch: *branch}
			if github.Policies, err = derivePolicies(cmd, p.Config); err != nil {
				return nil, err
			}
		}
		report, err := bootstrap.Run(cmd.Context(), p, github)
		return &bootstrapReport{report, errorText(err), report.Unlisted(p.Config)}, err
	})
	return cmd
}

func branchFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("branch", "main", "the `BRANCH` that the pipeline deploys from")
}

type bootstrapReport struct {
	bootstrap.Report
	Error string `json:"error,omitempty"`
	// Access is what the configuration still needs, to admit the roles to its cluster.
	Access string `json:"access,omitempty"`
}

func (r bootstrapReport) String() string {
	text := r.Report.String()
	if len(r.Changes) == 0 && r.Error == "" {
		text = fmt.Sprintf("The bucket %s is ready, and nothing had to change.\n", r.Bucket) + text
	}
	if r.Access != "" {
		text += "\nAdd them to the configuration, beside an entry for yourself, and deploy once by hand:\n" + r.Access
	}
	return text
}
