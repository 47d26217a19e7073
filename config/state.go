package config

import (
	"cmp"
	"strings"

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
	// KmsKeyArn encrypts the state and its lock. Default: the bucket's own encryption.
	KmsKeyArn string `yaml:"kmsKeyArn"`
}

func (p *Platform) checkState(faults *fault.List) {
	if s3 := p.State.S3; s3 != nil {
		check.Bucket.Require(faults, fault.At("state", "s3", "bucket"), s3.Bucket)
		check.Region.Check(faults, fault.At("state", "s3", "region"), s3.Region)
		s3.checkKey(faults, p.Region)
	}
}

func (s S3State) checkKey(faults *fault.List, platformRegion string) {
	at, region := fault.At("state", "s3", "kmsKeyArn"), cmp.Or(s.Region, platformRegion)
	check.KmsKeyArn.Check(faults, at, s.KmsKeyArn)
	if strings.Contains(s.KmsKeyArn, ":key/") && !strings.Contains(s.KmsKeyArn, ":kms:"+region+":") {
		faults.Add(at, s.KmsKeyArn, "is not in the bucket's region, and S3 takes no other key", "use a key in "+region)
	}
}
