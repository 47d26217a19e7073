package gateway

import (
	"context"
	"encoding/xml"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// bucketPolicyPatches store bucket policies. moto would enforce them without
// their conditions, so one that only demands TLS would deny everything.
func bucketPolicyPatches() patches {
	policies := map[string][]byte{}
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

// bucketTagPatches keep the tags that a bucket is created with, which moto drops.
func bucketTagPatches(m moto, direct *s3.Client) patches {
	return patches{{"s3", "CreateBucket"}: func(ctx context.Context, c *call) (*reply, error) {
		var asked struct {
			Tags []types.Tag `xml:"Tags>Tag"`
		}
		answer, err := m.forward(ctx, c)
		if err == nil && answer.ok() && xml.Unmarshal(c.body, &asked) == nil && len(asked.Tags) > 0 {
			_, err = direct.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: new(bucket(c)), Tagging: &types.Tagging{TagSet: asked.Tags}})
		}
		return answer, err
	}}
}

func bucket(c *call) string { return strings.Trim(c.request.URL.Path, "/") }
