package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/drydock/drydock/internal/awsclient"
	"github.com/drydock/drydock/internal/gateway/eks"
)

// Only the names that AWS publishes match, so a misspelt one fails as it would there.
var (
	al2023Parameter = regexp.MustCompile(`^/aws/service/eks/optimized-ami/(1\.\d+)/amazon-linux-2023/` +
		`(?:(?:x86_64|arm64)/(?:standard|nvidia)|x86_64/neuron)/recommended/(image_id|release_version)$`)
	bottlerocketParameter = regexp.MustCompile(`^/aws/service/bottlerocket/aws-k8s-(1\.\d+)(?:-nvidia)?(?:-fips)?/` +
		`(?:x86_64|arm64)/latest/(image_id|image_version)$`)
	plainParameter = regexp.MustCompile(`^/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-(?:x86_64|arm64)$`)
)

// imageParameterPatches adds the public SSM parameters that name node images.
func imageParameterPatches(m moto, place awsclient.Place) patches {
	type parameter struct {
		ARN, Name, Type, DataType, Value string
		Version                          int
	}
	public := awsclient.Place{Region: place.Region}
	return patches{{"ssm", "GetParameter"}: func(ctx context.Context, c *call) (*reply, error) {
		var in struct{ Name string }
		if err := json.Unmarshal(c.body, &in); err != nil {
			return nil, err
		}
		if !strings.HasPrefix(in.Name, "/aws/service/eks/") && !strings.HasPrefix(in.Name, "/aws/service/bottlerocket/") && !plainParameter.MatchString(in.Name) {
			return m.forward(ctx, c)
		}
		value, found := imageParameter(in.Name)
		if !found {
			return c.refuse("ParameterNotFound", "Parameter "+in.Name+" not found."), nil
		}
		body, err := json.Marshal(map[string]parameter{
			"Parameter": {public.ARN("ssm", "parameter"+in.Name), in.Name, "String", "text", value, 1},
		})
		return newReply(http.StatusOK, jsonProtocol, body), err
	}}
}

func imageParameter(name string) (value string, found bool) {
	match := al2023Parameter.FindStringSubmatch(name)
	if match == nil {
		match = bottlerocketParameter.FindStringSubmatch(name)
	}
	switch {
	case plainParameter.MatchString(name):
		return imageID(name), true
	case match == nil:
		return "", false
	case match[2] == "release_version":
		return eks.ReleaseVersion(match[1]), true
	case match[2] == "image_version":
		return "1.50.0-" + digest(match[1])[:8], true
	default:
		return imageID(name), true
	}
}

// imageID makes up an id that differs with the name, so that a change of image shows.
func imageID(name string) string { return "ami-" + digest(name)[:17] }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
