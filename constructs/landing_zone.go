package constructs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	cdk "github.com/aws/constructs-go/constructs/v10"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/jsiierr"
)

// LandingZoneOptions are what an organisation asks of everything in its accounts. In drydock.yaml they are top-level keys.
type LandingZoneOptions struct {
	// Iam applies to every role that Drydock makes.
	Iam IamOptions `yaml:"iam"`
	// KmsKeyArn is your own key for every disk, log group, bucket, secret and file system whose section names no other.
	// Its policy must admit the services that use it. Default: AWS's keys, and new ones for buckets and Kubernetes Secrets.
	KmsKeyArn string `yaml:"kmsKeyArn"`
}

// Validate reports what is wrong with the options.
func (o LandingZoneOptions) Validate() fault.List {
	var faults fault.List
	faults.Nest(fault.At("iam"), o.Iam.validate())
	check.KmsKeyArn.Check(&faults, fault.At("kmsKeyArn"), o.KmsKeyArn)
	return faults
}

// over returns the options, with those that they leave out taken from a scope further out.
func (o LandingZoneOptions) over(outer LandingZoneOptions) LandingZoneOptions {
	o.Iam.PermissionsBoundary = cmp.Or(o.Iam.PermissionsBoundary, outer.Iam.PermissionsBoundary)
	o.Iam.Path = cmp.Or(o.Iam.Path, outer.Iam.Path)
	o.Iam.NamePrefix = cmp.Or(o.Iam.NamePrefix, outer.Iam.NamePrefix)
	o.KmsKeyArn = cmp.Or(o.KmsKeyArn, outer.KmsKeyArn)
	return o
}

// The options are kept in a scope's metadata. Its context would do, but cannot be set once a stack has so much as a provider.
const (
	landingZoneEntry     = "drydock:landing-zone"
	landingZoneReadEntry = "drydock:landing-zone-read"
)

// ApplyLandingZone gives the options to all of Drydock's constructs within a scope: an app, a stack or any construct.
// For each option, the nearest scope that sets it wins. It fails if the scope already holds a construct that they would have changed.
func ApplyLandingZone(scope cdk.Construct, options LandingZoneOptions) (err error) {
	defer jsiierr.Recover(&err)
	if scope == nil {
		return errors.New("landing zone: the scope is nil; pass an app, a stack, or a construct in one")
	}
	if err := options.Validate().Err(); err != nil {
		return fmt.Errorf("landing zone: %w", err)
	}
	for _, construct := range *scope.Node().FindAll(cdk.ConstructOrder_PREORDER) {
		if len(metadata(construct, landingZoneReadEntry)) > 0 {
			return fmt.Errorf("landing zone: %s was made without it; call ApplyLandingZone before you create constructs in its scope",
				*construct.Node().Path())
		}
	}
	text, _ := json.Marshal(options) // text and lists of it always encode
	scope.Node().AddMetadata(new(landingZoneEntry), string(text), nil)
	return nil
}

func metadata(construct cdk.IConstruct, kind string) (texts []string) {
	for _, entry := range *construct.Node().Metadata() {
		if text, isText := entry.Data.(string); isText && *entry.Type == kind {
			texts = append(texts, text)
		}
	}
	return texts
}

// landingZone returns the options that are in force for the construct.
func (s resourceScope) landingZone() LandingZoneOptions {
	if s.lookups.landingZone == nil {
		var merged LandingZoneOptions
		node := s.lookups.scope.Node()
		for _, scope := range *node.Scopes() {
			for _, text := range metadata(scope, landingZoneEntry) {
				var nearer LandingZoneOptions
				_ = json.Unmarshal([]byte(text), &nearer) // ApplyLandingZone wrote it
				merged = nearer.over(merged)
			}
		}
		node.AddMetadata(new(landingZoneReadEntry), "true", nil)
		s.lookups.landingZone = &merged
	}
	return *s.lookups.landingZone
}

// kmsKey returns a section's own key, or else the landing zone's, or else "".
func (s resourceScope) kmsKey(own string) string {
	if own != "" {
		return own
	}
	return s.landingZone().KmsKeyArn
}
