package config

import (
	"cmp"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

func (s S3State) checkKey(faults *fault.List, platformRegion string) {
	at, region := fault.At("state", "s3", "kmsKeyArn"), cmp.Or(s.Region, platformRegion)
	check.KmsKeyArn.Check(faults, at, s.KmsKeyArn)
	if strings.Contains(s.KmsKeyArn, ":key/") && !strings.Contains(s.KmsKeyArn, ":kms:"+region+":") {
		faults.Add(at, s.KmsKeyArn, "is not in the bucket's region, and S3 takes no other key", "use a key in "+region)
	}
}
