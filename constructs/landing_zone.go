package constructs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/jsiierr"
)

// LandingZoneOptions are what an organisation asks of everything in its accounts. In drydock.yaml they are top-level keys.
type LandingZoneOptions struct {
	// Iam applies to every role that Drydock makes.
	Iam IamOptions `yaml:"iam"`
	// KmsKeyArn is your own key for every disk, log group, bucket, secret and file system whose section names no other.
	// Its policy must admit the services that use it. Default: AWS's keys, and new ones for buckets and Kubernetes Secrets.
	KmsKeyArn string `yaml:"kmsKeyArn"`
	// IgnoreTags names the tags that something else sets, which Terraform then leaves alone.
	IgnoreTags IgnoreTagsOptions `yaml:"ignoreTags"`
	// NodeProxy is an HTTP proxy for the outbound traffic of nodes of every kind, the VPC CNI and the EBS driver. Default: none.
	NodeProxy *NodeProxyOptions `yaml:"nodeProxy"`
	// CaBundle is the path of a PEM file with certificate authorities that nodes of every kind trust, beside the public ones. No tokens.
	CaBundle string `yaml:"caBundle" read:"path"`
}

// Validate reports what is wrong with the options.
func (o LandingZoneOptions) Validate() fault.List {
	_, faults := o.load()
	return faults
}

// landingZone is the options with their file read.
type landingZone struct {
	LandingZoneOptions
	Certificates string
}

func (o LandingZoneOptions) load() (landingZone, fault.List) {
	var faults fault.List
	faults.Nest(fault.At("iam"), o.Iam.validate())
	check.KmsKeyArn.Check(&faults, fault.At("kmsKeyArn"), o.KmsKeyArn)
	faults.Nest(fault.At("ignoreTags"), o.IgnoreTags.validate())
	if o.NodeProxy != nil {
		faults.Nest(fault.At("nodeProxy"), o.NodeProxy.validate())
	}
	certificates, err := readCertificates(o.CaBundle)
	if err != nil {
		faults.Add(fault.At("caBundle"), o.CaBundle, err.Error(), "give a file with only certificates, each from -----BEGIN CERTIFICATE-----")
	}
	return landingZone{o, certificates}, faults
}

// over returns the options, with those that they leave out taken from a scope further out.
func (z landingZone) over(outer landingZone) landingZone {
	z.Iam.PermissionsBoundary = cmp.Or(z.Iam.PermissionsBoundary, outer.Iam.PermissionsBoundary)
	z.Iam.Path = cmp.Or(z.Iam.Path, outer.Iam.Path)
	z.Iam.NamePrefix = cmp.Or(z.Iam.NamePrefix, outer.Iam.NamePrefix)
	z.KmsKeyArn = cmp.Or(z.KmsKeyArn, outer.KmsKeyArn)
	if z.IgnoreTags.isEmpty() {
		z.IgnoreTags = outer.IgnoreTags
	}
	z.NodeProxy = cmp.Or(z.NodeProxy, outer.NodeProxy)
	z.Certificates = cmp.Or(z.Certificates, outer.Certificates)
	return z
}

// The options are kept in a scope's metadata. Its context would do, but cannot be set once a stack has so much as a provider.
const (
	landingZoneEntry     = "drydock:landing-zone"
	landingZoneReadEntry = "drydock:landing-zone-read"
)

// ApplyLandingZone gives the options to all of Drydock's constructs within a scope: an app, a stack or any construct.
// For each option, the nearest scope that sets it wins. It fails if the scope already holds a construct that they could have changed.
// IgnoreTags goes to the AWS providers, whoever makes them, and so needs an app or a stack. A stack that is
// made after the call has it only if it holds one of Drydock's constructs.
func ApplyLandingZone(scope cdk.Construct, options LandingZoneOptions) (err error) {
	defer jsiierr.Recover(&err)
	if scope == nil {
		return errors.New("landing zone: the scope is nil; pass an app, a stack, or a construct in one")
	}
	zone, faults := options.load()
	ignoresTags := !options.IgnoreTags.isEmpty()
	if ignoresTags && !*cdktf.App_IsApp(scope) && !*cdktf.TerraformStack_IsStack(scope) {
		faults.Add(fault.At("ignoreTags"), "", "is a setting of the provider, which serves a whole stack", "apply it to the stack or the app")
	}
	if err := faults.Err(); err != nil {
		return fmt.Errorf("landing zone: %w", err)
	}
	held := *scope.Node().FindAll(cdk.ConstructOrder_PREORDER)
	for _, construct := range held {
		if len(metadata(construct, landingZoneReadEntry)) > 0 {
			return fmt.Errorf("landing zone: %s was made without it; call ApplyLandingZone before you create constructs in its scope",
				*construct.Node().Path())
		}
	}
	text, _ := json.Marshal(zone) // text and lists of it always encode
	scope.Node().AddMetadata(new(landingZoneEntry), string(text), nil)
	if ignoresTags {
		scope.Node().AddMetadata(new(ignoresTagsEntry), "true", nil)
		for _, construct := range held {
			if *cdktf.TerraformStack_IsStack(construct) {
				ignoreTagsIn(construct)
			}
		}
	}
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

// landingZoneOf returns what is in force within a scope, which may be nil.
func landingZoneOf(scope cdk.Construct) (merged landingZone) {
	if scope == nil {
		return merged
	}
	for _, around := range *scope.Node().Scopes() {
		for _, text := range metadata(around, landingZoneEntry) {
			var nearer landingZone
			_ = json.Unmarshal([]byte(text), &nearer) // ApplyLandingZone wrote it
			merged = nearer.over(merged)
		}
	}
	return merged
}

// landingZone returns what is in force for the construct, and notes that it is too late to change that.
func (s resourceScope) landingZone() landingZone {
	if s.lookups.landingZone == nil {
		s.lookups.landingZone = new(landingZoneOf(s.lookups.scope))
		s.lookups.scope.Node().AddMetadata(new(landingZoneReadEntry), "true", nil)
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

// viaService lets a key be used only through a service, such as "s3". The name ends alike in every partition.
func viaService(service, region string) iampolicy.Condition {
	return iampolicy.If("StringEquals", "kms:ViaService", service+"."+region+".amazonaws.com")
}
