package gateway

import (
	"context"
	"net/http"
	"strings"
)

// bucketPolicyPatches store bucket policies. moto would enforce them without
// their conditions, so one that only demands TLS would deny everything.
func bucketPolicyPatches() patches {
	policies := map[string][]byte{}
	bucket := func(c *call) string { return strings.Trim(c.request.URL.Path, "/") }
	return patches{
		{"s3", "PUT ?policy"}: func(_ context.Context, c *call) (*reply, error) {
			policies[bucket(c)] = c.body
			return newReply(http.StatusNoContent, "text/xml", nil), nil
		},
		{"s3", "DELETE ?policy"}: func(_ context.Context, c *call) (*reply, error) {
			delete(policies, bucket(c))
			return newReply(http.StatusNoContent, "text/xml", nil), nil
		},
		{"s3", "GET ?policy"}: func(_ context.Context, c *call) (*reply, error) {
			if policy, found := policies[bucket(c)]; found {
				return newReply(http.StatusOK, "application/json", policy), nil
			}
			missing := c.refuse("NoSuchBucketPolicy", "The bucket policy does not exist")
			missing.status = http.StatusNotFound
			return missing, nil
		},
	}
}
