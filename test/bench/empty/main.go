// Command empty is the least that a cdktf app in Go can do. The benchmarks measure against it.
package main

import (
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

func main() {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	cdktf.NewTerraformStack(app, new("empty"))
	app.Synth()
}
