package constructs

import (
	"fmt"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/providers/aws/dataawscalleridentity"
	"github.com/drydock/drydock/internal/providers/aws/dataawspartition"
	"github.com/drydock/drydock/internal/synth/jsiierr"
	"github.com/drydock/drydock/internal/synth/tftext"
)

type dependable = cdktf.ITerraformDependable

// resourceScope is where a construct puts its resources, with the provider and the
// dependencies that each of them takes.
type resourceScope struct {
	scope     cdk.Construct
	provider  cdktf.TerraformProvider
	dependsOn []dependable
	lookups   *lookups
}

// lookups are the data sources that a construct makes at most once, on first use.
type lookups struct {
	scope     cdk.Construct
	partition string
	caller    dataawscalleridentity.DataAwsCallerIdentity
	// landingZone is no data source, but is as slow to find.
	landingZone *landingZone
}

// build is the body of every constructor: it creates nothing if there are
// faults, passes warnings on to cdktf, and returns jsii's panics as errors.
func build[T any](parent resourceScope, id string, faults fault.List, create func(resourceScope) *T) (built *T, err error) {
	defer jsiierr.Recover(&err)
	if parent.scope == nil {
		return nil, fmt.Errorf("%s: the scope is nil; pass a stack, or a construct in one", id)
	}
	if err := faults.Err(); err != nil {
		return nil, fmt.Errorf("%s/%s: %w", *parent.scope.Node().Path(), id, err)
	}
	s := parent.child(id)
	s.lookups = &lookups{scope: s.scope}
	s.ignoreAppsTags()
	for _, warning := range faults {
		warning.Warning = false // cdktf labels it
		cdktf.Annotations_Of(s.scope).AddWarning(new(warning.String()))
	}
	return create(s), nil
}

func within(scope cdk.Construct, provider cdktf.TerraformProvider, dependsOn []dependable) resourceScope {
	return resourceScope{scope: scope, provider: provider, dependsOn: dependsOn}
}

func (s resourceScope) child(id string) resourceScope {
	s.scope = cdk.NewConstruct(s.scope, &id)
	return s
}

// using returns the scope for resources of another provider.
func (s resourceScope) using(provider cdktf.TerraformProvider) resourceScope {
	s.provider = provider
	return s
}

// waitingFor returns the scope for resources that also wait for more.
func (s resourceScope) waitingFor(more ...dependable) resourceScope {
	s.dependsOn = slices.Concat(s.dependsOn, more)
	return s
}

// after returns a resource's depends_on: the construct's own, and more.
func (s resourceScope) after(more ...dependable) *[]dependable {
	var all []dependable
	for _, dependency := range slices.Concat(s.dependsOn, more) {
		if !slices.Contains(all, dependency) {
			all = append(all, dependency)
		}
	}
	if len(all) == 0 {
		return nil
	}
	return &all
}

func (s resourceScope) partition() string {
	if s.lookups.partition == "" {
		s.lookups.partition = *dataawspartition.NewDataAwsPartition(s.lookups.scope, new("partition"),
			&dataawspartition.DataAwsPartitionConfig{Provider: s.provider}).Partition()
	}
	return s.lookups.partition
}

func (s resourceScope) caller() dataawscalleridentity.DataAwsCallerIdentity {
	if s.lookups.caller == nil {
		s.lookups.caller = dataawscalleridentity.NewDataAwsCallerIdentity(s.lookups.scope, new("caller"),
			&dataawscalleridentity.DataAwsCallerIdentityConfig{Provider: s.provider})
	}
	return s.lookups.caller
}

// arn returns an ARN in the provider's partition, from its service onwards.
func (s resourceScope) arn(rest string) string { return "arn:" + s.partition() + ":" + rest }

// namePrefix fits name, and a dash, into the limit of a name_prefix argument.
func namePrefix(name string, limit int) *string {
	if tftext.IsToken(name) {
		return new(*cdktf.Fn_Substr(&name, number(0), number(limit-1)) + "-")
	}
	return new(name[:min(len(name), limit-1)] + "-")
}

func number(n int) *float64 { return new(float64(n)) }

func nameTag(name string) map[string]string { return map[string]string{"Name": name} }
