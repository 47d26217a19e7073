package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/drydock/drydock/fault"
)

// The formats of AWS's names and ids.
var (
	Name          = NewFormat(`[A-Za-z0-9][\w-]{0,99}`, "a valid name", "use up to 100 letters, digits, - and _, starting with a letter or digit")
	NodeGroupName = NewFormat(`[A-Za-z0-9][\w-]{0,62}`, "a valid name for a node group", "use up to 63 letters, digits, - and _, starting with a letter or digit")
	Region        = NewFormat(`[a-z]{2,4}(-[a-z]+){1,2}-\d{1,2}`, "an AWS region", "give a region such as us-west-2")
	Bucket        = NewFormat(`[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]`, "the name of an S3 bucket", "give the name alone, without s3:// or a path")
	Account       = NewFormat(`\d{12}`, "an AWS account id", "give all 12 digits")
	RoleArn       = NewFormat(`arn:aws[a-z-]*:iam::\d{12}:role/[\w+=,.@/-]+`, "the ARN of an IAM role", "write it like arn:aws:iam::123456789012:role/name")
	KmsKeyArn     = NewFormat(`arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key/[\w-]+`, "the ARN of a KMS key", "give the key's ARN, not an alias or an id")
	Policy        = NewFormat(`(arn:aws[a-z-]*:iam::(aws|\d{12}):policy/)?[\w+=,.@/-]+`, "an IAM policy", "give its ARN, or the name of an AWS managed policy such as AmazonS3ReadOnlyAccess")
)

// PlaceholderCidr stands for the user's address in new projects and examples. It is reserved for documentation, so it admits nobody.
const PlaceholderCidr = "192.0.2.1/32"

// ID returns the format of an EC2 id with the given prefix.
func ID(prefix, kind string) Format {
	return NewFormat(prefix+`-([0-9a-f]{8}|[0-9a-f]{17})`, "the id of "+kind, "write it like "+prefix+"-0123456789abcdef0")
}

// LogRetentions are the days for which CloudWatch Logs can keep a log.
var LogRetentions = []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}

// LogRetention reports a number of days that CloudWatch Logs does not offer.
func LogRetention(faults *fault.List, path fault.Path, days int) {
	above, found := slices.BinarySearch(LogRetentions, days)
	if found {
		return
	}
	var nearest []string
	for _, offered := range LogRetentions[max(above-1, 0):min(above+1, len(LogRetentions))] {
		nearest = append(nearest, strconv.Itoa(offered))
	}
	faults.Add(path, strconv.Itoa(days), "is not a retention that CloudWatch Logs offers", "use "+strings.Join(nearest, " or "))
}

// AWS allows 50 tags on a resource; the rest are kept for Drydock's and EKS's own.
const maxTags = 35

var portableTagText = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+@-]*$`)

// Tags reports tags that AWS refuses.
func Tags(faults *fault.List, path fault.Path, tags map[string]string) {
	if len(tags) > maxTags {
		faults.Add(path, "", fmt.Sprintf("has %d tags", len(tags)), fmt.Sprintf("keep to %d, since AWS allows 50 with those that Drydock and EKS add", maxTags))
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		keyPath, value := append(slices.Clone(path), key), tags[key]
		switch {
		case key == "" || utf8.RuneCountInString(key) > 128:
			faults.Add(keyPath, key, "is not a valid tag key", "use 1 to 128 characters")
		case strings.HasPrefix(strings.ToLower(key), "aws:"):
			faults.Add(keyPath, key, "starts with aws:, which AWS reserves", "choose another key")
		case strings.HasPrefix(key, "kubernetes.io/cluster/"):
			faults.Add(keyPath, key, "would mark every security group as the cluster's, which breaks load balancers", "remove it; Drydock sets this tag where it belongs")
		case utf8.RuneCountInString(value) > 256:
			faults.Add(keyPath, value, "is too long for a tag", "use at most 256 characters")
		case Known(key+value) && !portableTagText.MatchString(key+value):
			faults.Warn(keyPath, value, "has characters that IAM refuses in tags", "use letters, digits, spaces and _ . : / = + - @")
		}
	}
}
