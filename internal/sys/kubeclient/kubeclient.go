// Package kubeclient signs in to an EKS cluster as `aws eks get-token` would, without that program.
package kubeclient

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// Cluster says where a cluster's API is. Proxy may be empty.
type Cluster struct{ Name, Endpoint, CertificateAuthority, Proxy string }

// Token returns one for the cluster of that name.
func Token(ctx context.Context, client *sts.Client, cluster string) (string, error) {
	signed, err := sts.NewPresignClient(client).PresignGetCallerIdentity(ctx, &sts.GetCallerIdentityInput{}, func(options *sts.PresignOptions) {
		options.ClientOptions = append(options.ClientOptions, sts.WithAPIOptions(
			smithyhttp.SetHeaderValue("x-k8s-aws-id", cluster), smithyhttp.SetHeaderValue("X-Amz-Expires", "60"),
		))
	})
	if err != nil {
		return "", fmt.Errorf("cannot make a token for the cluster: %w", err)
	}
	return "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(signed.URL)), nil
}

// Config returns settings whose token lasts a quarter of an hour.
func Config(ctx context.Context, client *sts.Client, cluster Cluster) (*rest.Config, error) {
	authority, err := base64.StdEncoding.DecodeString(cluster.CertificateAuthority)
	if err != nil {
		return nil, fmt.Errorf("the cluster's certificate authority is not base64: %w", err)
	}
	token, err := Token(ctx, client, cluster.Name)
	if err != nil {
		return nil, err
	}
	config := &rest.Config{
		Host: cluster.Endpoint, TLSClientConfig: rest.TLSClientConfig{CAData: authority},
		BearerToken: token,
		Timeout:     20 * time.Second, QPS: 100, Burst: 100, WarningHandler: rest.NoWarnings{},
	}
	if cluster.Proxy != "" {
		proxy, err := url.Parse(cluster.Proxy)
		if err != nil {
			return nil, err
		}
		config.Proxy = http.ProxyURL(proxy)
	}
	return config, nil
}

// Release returns, as namespace/name, the Helm release that installed an object or that it is the record of; or "".
func Release(object metav1.ObjectMeta) string {
	if name := object.Annotations["meta.helm.sh/release-name"]; name != "" {
		return object.Annotations["meta.helm.sh/release-namespace"] + "/" + name
	}
	if object.Labels["owner"] == "helm" {
		return object.Namespace + "/" + object.Labels["name"]
	}
	return ""
}
