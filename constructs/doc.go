// Package constructs builds container platforms on AWS with CDK for Terraform.
//
// Every constructor has the shape NewThing(scope, id, ThingProps) (*Thing, error).
// It applies the defaults, validates, and creates nothing if an option is wrong;
// the error then wraps a *fault.Error that lists every mistake. A ThingOptions
// struct holds the options that drydock.yaml can also set, and ThingProps adds
// the wiring. Strings may hold cdktf tokens unless their field says otherwise;
// any other text in them stays text.
//
// No construct creates a provider, a backend or a stack, or reads the
// environment. Package stacks has helpers for the providers.
//
// The package's name clashes with that of aws/constructs-go, so import it as
//
//	import drydock "github.com/drydock/drydock/constructs"
package constructs
