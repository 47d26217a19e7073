// Package iamtext reads ARNs and the statements of IAM policies against AWS's Service Authorization Reference.
// IAM accepts most mistakes in them, and then denies the call, so these are mostly warnings.
// In every text, * may stand for a part that is not known yet.
package iamtext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/suggest"
)

// Arn is an ARN, or a pattern of them.
type Arn struct{ Partition, Service, Region, Account, Resource string }

// policyVariable is filled in for each request.
var policyVariable = regexp.MustCompile(`\$\{[^}]*\}`)

// ParseArn splits an ARN that has all its parts.
func ParseArn(text string) (Arn, bool) {
	parts := strings.SplitN(policyVariable.ReplaceAllString(text, "*"), ":", 6)
	if len(parts) < 6 || parts[0] != "arn" {
		return Arn{}, false
	}
	return Arn{parts[1], parts[2], parts[3], parts[4], parts[5]}, true
}

func (a Arn) String() string {
	return strings.Join([]string{"arn", a.Partition, a.Service, a.Region, a.Account, a.Resource}, ":")
}

// IsExact reports whether a part of an ARN is given, and is no pattern.
func IsExact(part string) bool { return part != "" && !strings.ContainsAny(part, "*?") }

// CheckPartition reports an ARN that cannot exist beside a region, which may be unknown.
func CheckPartition(faults *fault.List, path fault.Path, text, region string) bool {
	arn, _ := ParseArn(text)
	partition, known := upstream.PartitionOf(region)
	if known && IsExact(arn.Partition) && arn.Partition != partition {
		faults.Add(path, text, fmt.Sprintf("is in the partition %s, and %s is in %s", arn.Partition, region, partition), "begin it with arn:"+partition+":")
		return false
	}
	return true
}

var accountID = regexp.MustCompile(`^(\d{12}|aws|amazon|aws-[a-z-]+|[a-z-]*public[a-z-]*)$`)

// checkResource reports whether a statement's resource can name anything.
func checkResource(faults *fault.List, path fault.Path, text, region string) bool {
	arn, whole := ParseArn(text)
	if !whole {
		return true
	}
	before := len(*faults)
	CheckPartition(faults, path, text, region)
	regionsPartition, _ := upstream.PartitionOf(arn.Region)
	switch {
	case len(*faults) > before:
	case IsExact(arn.Service) && upstream.ArnFormats(arn.Service) == nil && !slices.Contains(upstream.IamPrefixes(), arn.Service):
		faults.Warn(path, text, "names the service "+arn.Service+", which "+unknownAsOf(), nearest(arn.Service, upstream.ArnServices(), "check its spelling"))
	case arn.Service == "iam" && IsExact(arn.Region):
		faults.Add(path, text, "has a region, and IAM's resources have none", "leave that part empty")
	case IsExact(arn.Region) && regionsPartition == "", IsExact(arn.Region) && !slices.Contains(upstream.Regions(), arn.Region):
		faults.Warn(path, text, "names the region "+arn.Region+", which Drydock does not know", nearest(arn.Region, upstream.Regions(), "check the order of its parts"))
	case IsExact(arn.Region) && IsExact(arn.Partition) && regionsPartition != arn.Partition:
		faults.Warn(path, text, "names "+arn.Region+", which is not in the partition "+arn.Partition, "name a region of that partition")
	case IsExact(arn.Account) && !accountID.MatchString(arn.Account):
		faults.Warn(path, text, "has "+arn.Account+" for an account", "give all 12 digits")
	default:
		checkName(faults, path, text, arn)
	}
	return len(*faults) == before
}

var secretSuffix = regexp.MustCompile(`(\*|[-?][A-Za-z0-9?]{6})$`)

// checkName finds names that have the right format, and still match nothing.
func checkName(faults *fault.List, path fault.Path, text string, arn Arn) {
	switch {
	case arn.Service == "secretsmanager" && strings.HasPrefix(arn.Resource, "secret:") && !secretSuffix.MatchString(arn.Resource):
		faults.Warn(path, text, "lacks the six characters that Secrets Manager adds to a secret's name", "end it with -??????")
	case arn.Service == "ssm" && strings.HasPrefix(arn.Resource, "parameter//"):
		faults.Warn(path, text, "has two slashes, and a parameter's ARN has one", "write parameter/ and then the name without its first slash")
	case arn.Service == "s3" && strings.HasPrefix(arn.Resource, "s3://"):
		faults.Warn(path, text, "holds an S3 address, not a bucket's name", "leave out s3://")
	}
}

func unknownAsOf() string { return "IAM did not have on " + upstream.IamDate() }

func nearest(word string, known []string, otherwise string) string {
	if closest, found := suggest.Closest(word, known); found {
		return "did you mean " + closest + "?"
	}
	return otherwise
}
