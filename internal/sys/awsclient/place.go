package awsclient

import (
	"fmt"
	"strings"
)

// ExampleAccount is a rehearsal's, where nothing names another.
const ExampleAccount = "123456789012"

// Place is one region of one account.
type Place struct {
	Account string
	Region  string
	// Caller is the ARN that STS gives for the credentials, where it has been asked.
	Caller string
	// partition is the caller's, where there is one.
	partition string
}

// Partition returns the part of AWS that the region is in.
func (p Place) Partition() string {
	switch {
	case p.partition != "":
		return p.partition
	case strings.HasPrefix(p.Region, "eusc-"):
		return "aws-eusc"
	case strings.HasPrefix(p.Region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(p.Region, "us-gov-"):
		return "aws-us-gov"
	default:
		return "aws"
	}
}

// ARN names a resource of a regional service.
func (p Place) ARN(service, resource string) string {
	return fmt.Sprintf("arn:%s:%s:%s:%s:%s", p.Partition(), service, p.Region, p.Account, resource)
}
