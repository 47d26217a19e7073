package gateway

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/drydock/drydock/internal/emulator/gateway/model"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
)

// Restrict lets the account's users do only what the policies allow. With none, they may do anything again.
func (g *Gateway) Restrict(policies ...string) error {
	if len(policies) == 0 {
		g.restriction.Store(nil)
		return nil
	}
	role, err := rights.Of("deployer", policies, g.Unjudged)
	if err == nil {
		g.restriction.Store(&role)
	}
	return err
}

// lacking returns the request that the policies do not allow, if the call is one. It weighs the action
// and, in S3, the resource. What AWS would do in the caller's name, such as passing a role, is not seen.
func (g *Gateway) lacking(c *call) (request rights.Request, denied bool) {
	role := g.restriction.Load()
	if role == nil || c.service == "sts" { // where a role's trust decides
		return request, false
	}
	name := cmp.Or(g.models.Operation(model.Request{Service: c.service, HTTP: c.request, Body: c.body}), c.action)
	if c.service == "s3" {
		return inS3(*role, g.place.Partition(), name, c)
	}
	request = rights.Request{Action: cmp.Or(iamPrefixes[c.service], c.service) + ":" + name, Resource: "arn:" + strings.Repeat(rights.Unknown+":", 4) + rights.Unknown}
	// Some ARNs have a colon in their last part.
	return request, role.Denies(request) && role.Denies(rights.Request{Action: request.Action, Resource: request.Resource + ":" + rights.Unknown})
}

var iamPrefixes = map[string]string{"monitoring": "cloudwatch"}

// s3Actions holds the operations whose action has another name.
var s3Actions = map[string]string{
	"HeadBucket": "ListBucket", "ListObjects": "ListBucket", "ListObjectsV2": "ListBucket", "ListObjectVersions": "ListBucketVersions",
	"ListBuckets": "ListAllMyBuckets", "HeadObject": "GetObject", "DeleteObjects": "DeleteObject", "DeleteBucketTagging": "PutBucketTagging",
	"GetBucketEncryption": "GetEncryptionConfiguration", "PutBucketEncryption": "PutEncryptionConfiguration", "DeleteBucketEncryption": "PutEncryptionConfiguration",
	"GetPublicAccessBlock": "GetBucketPublicAccessBlock", "PutPublicAccessBlock": "PutBucketPublicAccessBlock", "DeletePublicAccessBlock": "PutBucketPublicAccessBlock",
	"GetBucketAccelerateConfiguration": "GetAccelerateConfiguration", "GetBucketLifecycleConfiguration": "GetLifecycleConfiguration",
	"PutBucketLifecycleConfiguration": "PutLifecycleConfiguration", "DeleteBucketLifecycle": "PutLifecycleConfiguration",
	"GetBucketReplication": "GetReplicationConfiguration", "GetObjectLockConfiguration": "GetBucketObjectLockConfiguration",
}

var controlPath = regexp.MustCompile(`^v20180820/tags/arn:[^:]*:s3:::`)

func inS3(role rights.Role, partition, operation string, c *call) (rights.Request, bool) {
	resource := controlPath.ReplaceAllString(bucket(c), "")
	if operation == "DeleteObjects" {
		resource += "/" + rights.Unknown
	}
	request := rights.Request{Action: "s3:" + cmp.Or(s3Actions[operation], operation), Resource: "arn:" + partition + ":s3:::" + resource}
	return request, role.Denies(request)
}
