package config

import (
	"cmp"
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// State is the `state` section.
type State struct {
	// S3 keeps state in a bucket that you have, locked by a file beside it.
	S3 *S3State `yaml:"s3"`
}

// S3State is the `state.s3` section.
type S3State struct {
	// Bucket is the bucket's name. Required.
	Bucket string `yaml:"bucket"`
	// Region is the bucket's region. Default: the platform's.
	Region string `yaml:"region"`
	// KmsKeyArn is the KMS key that encrypts the state and its lock. Default: the bucket's own encryption.
	KmsKeyArn string `yaml:"kmsKeyArn"`
	// KeyPrefix is a folder of the bucket, in which the states are NAME/REGION/STACK.tfstate. They do not move if it changes. Default: none.
	KeyPrefix string `yaml:"keyPrefix"`
	// AssumeRole is the ARN of a role that reads and writes the state, in any account. It is
	// assumed from the profile, not from the platform's role. Default: the platform's assumeRole.
	AssumeRole string `yaml:"assumeRole"`
	// ExternalID is the external id that the trust policy of AssumeRole asks for. Default: none.
	ExternalID string `yaml:"externalId"`
	// SessionName names the sessions of AssumeRole. Default: each tool chooses one.
	SessionName string `yaml:"sessionName"`
}

func (s S3State) credentials(profile string) constructs.Credentials {
	return constructs.Credentials{Profile: profile, AssumeRole: s.AssumeRole, ExternalID: s.ExternalID, SessionName: s.SessionName}
}

// StateCredentials say who reads and writes the state.
func (p *Platform) StateCredentials() constructs.Credentials {
	if s3 := p.State.S3; s3 != nil && s3.AssumeRole != "" {
		return s3.credentials(p.Profile)
	}
	return p.Credentials
}

var keyPrefix = check.NewFormat(`([\w=+@:-][\w.=+@:-]{0,99}/){0,7}[\w=+@:-][\w.=+@:-]{0,99}/?`, "a folder of a bucket",
	"write it like teams/platform, with letters, digits and _.=+@:-, and no / at the start")

func (p *Platform) checkState(faults *fault.List) {
	if s3 := p.State.S3; s3 != nil {
		check.Bucket.Require(faults, fault.At("state", "s3", "bucket"), s3.Bucket)
		check.Region.Check(faults, fault.At("state", "s3", "region"), s3.Region)
		s3.checkKey(faults, p.Region)
		keyPrefix.Check(faults, fault.At("state", "s3", "keyPrefix"), s3.KeyPrefix)
		faults.Nest(fault.At("state", "s3"), s3.credentials("").Validate())
	}
}

func (s S3State) checkKey(faults *fault.List, platformRegion string) {
	at, region := fault.At("state", "s3", "kmsKeyArn"), cmp.Or(s.Region, platformRegion)
	check.KmsKeyArn.Check(faults, at, s.KmsKeyArn)
	if strings.Contains(s.KmsKeyArn, ":key/") && !strings.Contains(s.KmsKeyArn, ":kms:"+region+":") {
		faults.Add(at, s.KmsKeyArn, "is not in the bucket's region, and S3 takes no other key", "use a key in "+region)
	}
}
