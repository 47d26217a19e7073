package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/ops/unsaved"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// deployment is one run of the command, and what --json prints of it.
type deployment struct {
	Error string `json:"error,omitempty"`
	// Applied are the plans that were applied to their end, and Unsaved is what a killed deploy had left.
	Applied plan.Summary   `json:"applied"`
	Unsaved unsaved.Report `json:"unsaved,omitempty"`

	driverFlags
	planFile string
	takeBack bool
}

// String is empty, since the console has told it all.
func (deployment) String() string { return "" }

func deployCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy [STACK]",
		Short: "Deploy every stack to AWS in order, or one of them",
		Long: "Deploy every stack to AWS, each after those that it needs, or one of them. Nothing is touched if the deploy would delete protected\n" +
			"data, lock you out, fail half-way, or build again what exists.\n\n" +
			"With --plan, the exit status is 4 if stacks are left that the plan could not show.",
		Example: "  drydock deploy\n  drydock deploy nodes\n  drydock deploy --config prod.yaml --auto-approve\n  drydock deploy --plan plan.json",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.Flags().Changed("plan") {
				return errors.New("a saved plan is of every stack; leave out the stack, or --plan")
			}
			return cobra.MaximumNArgs(1)(cmd, args)
		},
	}
	d := &deployment{Applied: plan.Summary{}, driverFlags: addDriverFlags(cmd)}
	cmd.Flags().StringVar(&d.planFile, "plan", "", "apply just what plan --out has saved in `FILE`, and ask nothing")
	cmd.Flags().BoolVar(&d.takeBack, "import-unsaved", false, "import what a killed deploy made and did not save")
	cmd.MarkFlagsMutuallyExclusive("plan", "import-unsaved")
	reported(cmd, func(args []string) (*deployment, error) {
		err := d.run(cmd, strings.Join(args, ""))
		d.Error = errorText(err)
		return d, err
	})
	return cmd
}

func (d *deployment) run(cmd *cobra.Command, stack string) error {
	platform, err := app.Load(*d.config, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	var saved *deploy.Saved
	if cmd.Flags().Changed("plan") { // even to nothing, as by a variable that is not set
		if saved, err = deploy.ReadSaved(d.planFile); err != nil {
			return err
		}
		*d.autoApprove = true
	}
	driver, err := d.driver(cmd, platform)
	if err != nil {
		return err
	}
	if err := app.Claim(driver.Places.OutDir); err != nil {
		return err
	}
	if err := synthFor(cmd, driver, stack); err != nil {
		return err
	}
	if err := d.resume(cmd, driver, stack); err != nil {
		return err
	}
	defer func() { d.Applied = append(d.Applied, driver.Applied...) }()
	if saved != nil {
		return driver.DeploySaved(cmd.Context(), saved)
	}
	return driver.Deploy(cmd.Context(), stack)
}

// resume deals with what an earlier deploy has left: its locks, and what it did not save.
func (d *deployment) resume(cmd *cobra.Command, driver *deploy.Driver, name string) error {
	stacks, err := deploy.Choose(driver.Stacks, name)
	if err != nil {
		return err
	}
	p, err := signIn(cmd, driver.Platform, *d.config)
	if err != nil {
		return err
	}
	var locks []error
	for _, stack := range stacks {
		if lock, err := p.Lock(cmd.Context(), stack.Name); err != nil {
			return err
		} else if lock != nil {
			locks = append(locks, fmt.Errorf("stack %s is %s", stack.Name, lock))
		}
	}
	model, err := tfmodel.Load(driver.Places.OutDir)
	if err = errors.Join(append(locks, err)...); err != nil {
		return err
	}
	if d.Unsaved, err = unsaved.Find(cmd.Context(), p, model); err != nil {
		return err
	}
	fmt.Fprint(cmd.ErrOrStderr(), d.Unsaved.Caveat())
	if driver.Journal = unsaved.Journal(p); !d.takeBack {
		return d.Unsaved.Err(takeBackCommand(p))
	}
	if err := d.Unsaved.Err(""); err != nil {
		return err
	}
	return d.Unsaved.AddImports(driver.Places.OutDir)
}

func takeBackCommand(p *deployed.Platform) string { return p.Command("deploy", "--import-unsaved") }
