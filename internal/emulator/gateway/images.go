package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Only the names that AWS publishes match, so a misspelt one fails as it would there.
var (
	al2023Parameter = regexp.MustCompile(`^/aws/service/eks/optimized-ami/(1\.\d+)/amazon-linux-2023/` +
		`(?:(?:x86_64|arm64)/(?:standard|nvidia)|x86_64/neuron)/recommended/(image_id|release_version)$`)
	bottlerocketParameter = regexp.MustCompile(`^/aws/service/bottlerocket/aws-k8s-(1\.\d+)(?:-nvidia)?(?:-fips)?/` +
		`(?:x86_64|arm64)/latest/(image_id|image_version)$`)
	al2Parameter = regexp.MustCompile(`^/aws/service/eks/optimized-ami/(1\.(?:2\d|3[012]))/amazon-linux-2(?:-arm64|-gpu)?/recommended/(image_id|release_version)$`)
	// windowsParameter holds a JSON object.
	windowsParameter = regexp.MustCompile(`^/aws/service/ami-windows-latest/Windows_Server-20(?:19|22|25)-English-(?:Core|Full)-` +
		`EKS_Optimized-(1\.\d+)$`)
	plainParameter = regexp.MustCompile(`^/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-(?:x86_64|arm64)$`)
)

var (
	// newestOfNodes is the form of those names, so another of that form is misspelt.
	newestOfNodes = regexp.MustCompile(`^/aws/service/(?:eks/.*/recommended|bottlerocket/.*/latest)/(?:image_id|release_version|image_version)$`)
	// otherImageParameter names an image of which nothing is known: a pinned release, Ubuntu, Windows or another Amazon Linux.
	otherImageParameter = regexp.MustCompile(`^/aws/service/(?:ami-amazon-linux-latest/|.*/(?:image_id|ami-id)$)`)
)

// images holds the name of the parameter that each image's id was read from.
type images struct {
	parameters sync.Map
	// published counts the releases since the first.
	published atomic.Int32
}

// PublishImages has AWS release a new build of every image, as it does every week or so.
func (g *Gateway) PublishImages() { g.images.published.Add(1) }

// newestRelease is made up, in the form of its system's.
func (i *images) newestRelease(bottlerocket bool, kubernetes string) string {
	published := int(i.published.Load())
	if bottlerocket {
		return fmt.Sprintf("1.%d.0-%s", 50+published, digest(kubernetes)[:8])
	}
	return kubernetes + ".0-" + time.Date(2026, time.January, 1+7*published, 0, 0, 0, 0, time.UTC).Format("20060102")
}

func (i *images) newestOfWindows(kubernetes string) string {
	return kubernetes + "-" + time.Date(2026, time.January, 1+7*int(i.published.Load()), 0, 0, 0, 0, time.UTC).Format("2006.01.02")
}

// Image is what the name of one of AWS's images tells of it.
type Image struct {
	// Architecture is "x86_64" or "arm64".
	Architecture               string
	Bottlerocket, AmazonLinux2 bool
	// Kubernetes is the kubelet's minor version, or empty for an image that has none.
	Kubernetes string
}

// Image describes an image that the gateway has named. Of any other, nothing is known.
func (g *Gateway) Image(id string) (image Image, known bool) {
	stored, _ := g.images.parameters.Load(id)
	name, known := stored.(string)
	if !known {
		return image, false
	}
	return describeImage(name), true
}

func describeImage(parameter string) Image {
	image := Image{Architecture: "x86_64", Bottlerocket: bottlerocketParameter.MatchString(parameter), AmazonLinux2: al2Parameter.MatchString(parameter)}
	if strings.Contains(parameter, "arm64") {
		image.Architecture = "arm64"
	}
	image.Kubernetes, _ = nodeParameter(parameter)
	return image
}

// nodeParameter returns the Kubernetes version and the last part of a node image's parameter, or nothing for another.
func nodeParameter(name string) (kubernetes, field string) {
	for _, pattern := range []*regexp.Regexp{al2023Parameter, al2Parameter, bottlerocketParameter} {
		if match := pattern.FindStringSubmatch(name); match != nil {
			return match[1], match[2]
		}
	}
	return "", ""
}

// imageParameterPatches adds the public SSM parameters that name node images.
func imageParameterPatches(m moto, place awsclient.Place, served *images, ledger *unjudged.Ledger) patches {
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
		value, found := served.parameter(in.Name)
		switch {
		case found:
		case newestOfNodes.MatchString(in.Name):
			return c.refuse("ParameterNotFound", "Parameter "+in.Name+" not found."), nil
		case otherImageParameter.MatchString(in.Name):
			ledger.Add(unjudged.Node, "whether the parameter %s exists", in.Name)
			value = imageID(in.Name)
		default:
			answer, err := m.forward(ctx, c)
			if err == nil && !answer.ok() && strings.HasPrefix(in.Name, "/aws/service/") {
				return nil, errors.New("it lacks the public parameter " + in.Name)
			}
			return answer, err
		}
		body, err := json.Marshal(map[string]parameter{
			"Parameter": {public.ARN("ssm", "parameter"+in.Name), in.Name, "String", "text", value, 1},
		})
		return newReply(http.StatusOK, jsonProtocol, body), err
	}}
}

func (i *images) parameter(name string) (value string, found bool) {
	if match := windowsParameter.FindStringSubmatch(name); match != nil {
		return fmt.Sprintf(`{"image_id":%q,"release_version":%q}`, imageID(name), i.newestOfWindows(match[1])), true
	}
	switch kubernetes, field := nodeParameter(name); {
	case field == "image_id" || plainParameter.MatchString(name):
		id := imageID(fmt.Sprint(name, i.published.Load()))
		i.parameters.Store(id, name)
		return id, true
	case field == "":
		return "", false
	default:
		return i.newestRelease(field == "image_version", kubernetes), true
	}
}

// imageID makes up an id that differs with the name, so that a change of image shows.
func imageID(name string) string { return "ami-" + digest(name)[:17] }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
