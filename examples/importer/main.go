// Command importer is a cdktf app of its own that takes an EKS cluster from
// Drydock, in a VPC that it already has, beside its own provider and bindings.
package main

import (
	"fmt"
	"os"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/preflight"
)

func main() {
	err := synth(cdktf.NewApp(nil))
	jsii.Close()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// synth fails on an error of preflight, so that `cdktf deploy` stops before it touches anything.
func synth(app cdktf.App) error {
	// One call, before any construct, reaches every role in both stacks.
	if err := drydock.ApplyLandingZone(app, drydock.LandingZoneOptions{
		Iam:        drydock.IamOptions{PermissionsBoundary: "workload-boundary"},
		IgnoreTags: drydock.IgnoreTagsOptions{Prefixes: []string{"org/"}},
	}); err != nil {
		return err
	}
	platform, err := platformStack(app)
	if err != nil {
		return err
	}
	if err := workersStack(app, platform); err != nil {
		return err
	}
	app.Synth()
	report, err := preflight.Check(*app.Outdir())
	if err != nil {
		return err
	}
	return report.Err()
}
