package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/rehearsal/foreign"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/tools"
)

func rehearseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rehearse [DIR...]",
		Short: "Deploy, check and destroy the platform, or your own Terraform, against local services, with no AWS account",
		Long: "With no DIR, rehearse the platform in the configuration.\n\n" +
			"Each DIR is a Terraform or OpenTofu root module, or a cdktf app's output folder. Copies of them are\n" +
			"applied in order, with none of your backends, state, credentials or kubeconfig.",
		Example: "  drydock rehearse\n  drydock rehearse --config examples/04-hyperpod.yaml --keep\n" +
			"  drydock rehearse --from deployed.yaml --json\n  drydock rehearse network cluster --var-file prod.tfvars",
		Args: flagsFitArgs,
	}
	var (
		options rehearsal.Options
		request foreign.Request
	)
	path := configFlag(cmd)
	cmd.Flags().BoolVar(&options.Keep, "keep", false, "leave the platform up until Ctrl-C, for aws and kubectl")
	cmd.Flags().StringVar(&options.ChartsDir, "charts", "", "take repository charts from `DIR`/<chart>")
	cmd.Flags().BoolVar(&options.FetchCharts, "fetch-charts", false, "pull repository charts from their repositories")
	cmd.Flags().StringVar(&options.RequireBoundary, "require-boundary", "",
		"deny every role that lacks this `POLICY`, a name or an ARN, as its permissions boundary")
	from := cmd.Flags().String("from", "", "deploy the configuration in `FILE` first, and report what the change to this one does")
	policyDir := cmd.Flags().String("policy", "", "allow the deployer only what the IAM policies in `DIR` do")
	asJSON := cmd.Flags().Bool("json", false, "print the report as JSON, and the progress on standard error")
	terraformFlags(cmd, &request)
	// equip is called once the input has been read, since it may take minutes.
	equip := func(sets ...tools.Set) (err error) {
		if info, err := os.Stat(options.ChartsDir); options.ChartsDir != "" && (err != nil || !info.IsDir()) {
			return fmt.Errorf("--charts %s is not a folder; give one that holds a folder for each chart", options.ChartsDir)
		}
		if err := rehearsal.CheckBoundary(options.RequireBoundary); err != nil {
			return fmt.Errorf("--require-boundary: %w", err)
		}
		if options.Out = cmd.OutOrStdout(); *asJSON {
			options.Out, options.JSON = cmd.ErrOrStderr(), cmd.OutOrStdout()
		}
		if options.Tools, err = ensureTools(cmd.Context(), append(sets, options.NeededTools())...); err != nil {
			return err
		}
		return exportOwnBinary()
	}
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if request.Dirs = dirs; len(dirs) > 0 {
			if err := equip(tools.Engine()); err != nil {
				return err
			}
			return rehearsal.RunFolders(cmd.Context(), request, options)
		}
		platform, err := app.Load(*path, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if *from != "" {
			if options.From, err = app.Load(*from, cmd.ErrOrStderr()); err != nil {
				return err
			}
		}
		if *policyDir != "" {
			if options.Policies, err = readPolicies(*policyDir); err != nil {
				return err
			}
		}
		options.AllowExec = request.AllowExec
		if err := equip(append(rehearsal.MoreTools(platform, options.From), tools.Apply())...); err != nil {
			return err
		}
		return rehearsal.Run(cmd.Context(), platform, options)
	}
	return cmd
}

// terraformFlags adds the flags for root modules of the user's own.
func terraformFlags(cmd *cobra.Command, request *foreign.Request) {
	cmd.Flags().StringArrayVar(&request.Vars, "var", nil, "with DIR, set a variable, as `NAME=VALUE`")
	cmd.Flags().StringArrayVar(&request.VarFiles, "var-file", nil, "with DIR, set the variables in `FILE`")
	cmd.Flags().BoolVar(&request.AllowExec, "allow-exec", false, "let provisioners and external data in your own Terraform run their programs")
	cmd.Flags().StringVar(&request.Workspace, "workspace", "", "with DIR, the `NAME` that terraform.workspace has")
	cmd.Flags().StringVar(&request.As, "as", "", "with DIR, deploy as the role or user of this `ARN`")
}

func flagsFitArgs(cmd *cobra.Command, dirs []string) error {
	misfits, advice := []string{"var", "var-file", "workspace", "as"}, "is for your own Terraform; name its folder"
	if len(dirs) > 0 {
		misfits, advice = []string{"config", "from", "policy"}, "is for a drydock.yaml; leave out the flag or the folder"
	}
	for _, name := range misfits {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s %s", name, advice)
		}
	}
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is not a folder; name a root module, or pass a drydock.yaml with --config", dir)
		}
	}
	return nil
}
