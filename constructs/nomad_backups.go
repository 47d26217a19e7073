package constructs

import (
	"cmp"
	"fmt"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/nomadscript"
)

// NomadBackupsOptions are the `nomad.backups` section of drydock.yaml.
type NomadBackupsOptions struct {
	// RetentionDays is how many days a snapshot is kept. Default: 30.
	RetentionDays *int `yaml:"retentionDays"`
	// IntervalHours is the time between two snapshots, from 1 to 23. Default: 1.
	IntervalHours *int `yaml:"intervalHours"`
	// Protect makes the bucket and its key refuse destroy and replacement. Default: true.
	Protect *bool `yaml:"protect"`
}

// WithDefaults returns the options with every default filled in.
func (o NomadBackupsOptions) WithDefaults() NomadBackupsOptions {
	o.RetentionDays = cmp.Or(o.RetentionDays, new(30))
	o.IntervalHours = cmp.Or(o.IntervalHours, new(1))
	o.Protect = cmp.Or(o.Protect, new(true))
	return o
}

const longestBackupHours = 23

// Validate reports what is wrong with the options.
func (o NomadBackupsOptions) Validate() (faults fault.List) {
	o = o.WithDefaults()
	check.Between(&faults, fault.At("retentionDays"), *o.RetentionDays, 1, 36500)
	check.Between(&faults, fault.At("intervalHours"), *o.IntervalHours, 1, longestBackupHours)
	return faults
}

// NomadBackupsProps configure NomadBackups.
type NomadBackupsProps struct {
	NomadBackupsOptions
	// Name starts the bucket's name. Required.
	Name string

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// NomadBackups is the bucket of a cluster's snapshots. Put it in a stack of its own, so that it outlives the cluster.
type NomadBackups struct {
	Construct cdk.Construct
	// Target is for a NomadCluster.
	Target NomadBackupTarget
	// Ready completes once the bucket can be used.
	Ready []cdktf.ITerraformDependable
}

// NomadBackupTarget is all that a NomadCluster needs for its backups.
type NomadBackupTarget struct {
	// Bucket is the bucket's name. Required.
	Bucket string
	// IntervalHours is the time between two snapshots, from 1 to 23. Required.
	IntervalHours int
}

// NewNomadBackups creates a private, encrypted and versioned bucket whose snapshots expire.
func NewNomadBackups(scope cdk.Construct, id string, props NomadBackupsProps) (*NomadBackups, error) {
	faults := props.Validate()
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	options := props.WithDefaults()
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *NomadBackups {
		snapshots := s.newBucket(props.Name+"-nomad-backups", *options.Protect)
		expiry := s.waitingFor(snapshots.settings...).withArguments("expiry", "aws_s3_bucket_lifecycle_configuration", Values{
			"bucket": snapshots.name,
			"rule": []Values{{
				"id": "retention", "status": "Enabled", "filter": []Values{{"prefix": ""}},
				"expiration": []Values{{"days": *options.RetentionDays}},
				// A snapshot that has expired, or was deleted by mistake, can be had back for a week.
				"noncurrent_version_expiration":     []Values{{"noncurrent_days": 7}},
				"abort_incomplete_multipart_upload": []Values{{"days_after_initiation": 1}},
			}},
		})
		return &NomadBackups{
			Construct: s.scope, Target: NomadBackupTarget{Bucket: snapshots.name, IntervalHours: *options.IntervalHours}, Ready: []dependable{expiry},
		}
	})
}

func (t NomadBackupTarget) validate() (faults fault.List) {
	check.Required(&faults, fault.At("Bucket"), t.Bucket, "take it from the NomadBackups")
	check.Between(&faults, fault.At("IntervalHours"), t.IntervalHours, 1, longestBackupHours)
	return faults
}

// ValidateBackups reports a version whose snapshots could not be restored in full.
func (o NomadClusterOptions) ValidateBackups() (faults fault.List) {
	if strings.HasPrefix(o.Version, "1.8.") {
		faults.Add(fault.At("version"), o.Version, "leaves the keys of Nomad's variables out of a snapshot", "use 1.9 or later with backups")
	}
	return faults
}

func (c nomadBuilder) grantBackups(servers *role) {
	statements := []iampolicy.Statement{{Action: iampolicy.Actions("s3:", "GetObject PutObject"), Resource: []string{c.arn("s3:::" + c.Backups.Bucket + "/*")}}}
	if key := c.kmsKey(""); key != "" {
		statements = append(statements, iampolicy.Statement{
			Action: iampolicy.Actions("kms:", "Decrypt GenerateDataKey"), Resource: []string{key}, Condition: viaService("s3", c.Region),
		})
	}
	servers.allow("backups", statements...)
}

// denyBackups holds whatever policies the user adds: a snapshot opens every variable and every token.
func (c nomadBuilder) denyBackups(clients *role) {
	bucket := c.arn("s3:::" + c.Backups.Bucket)
	clients.allow("no-backups", iampolicy.Statement{Effect: "Deny", Action: []string{"s3:*"}, Resource: []string{bucket, bucket + "/*"}})
}

// scheduleBackups goes through SSM and not the user data, so that it replaces no server. It returns the document's name.
func (c nomadBuilder) scheduleBackups(ready dependable) string {
	schedule := fmt.Sprintf("rate(%d hours)", c.Backups.IntervalHours)
	if c.Backups.IntervalHours == 1 {
		schedule = "rate(1 hour)"
	}
	script := nomadscript.Snapshots{Region: c.Region, OperatorSecret: c.secrets.operator, Bucket: c.Backups.Bucket}.Script()
	c.resourceScope = c.child("backups")
	document, association := c.runOnServers("snapshots", "nomad-snapshots-", script, nomadscript.SnapshotsDocument, ready)
	association.SetScheduleExpression(&schedule)
	return document
}
