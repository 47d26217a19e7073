// Package balancerwait waits for Kubernetes' controllers to release the load
// balancers, and the volumes, of objects that are being deleted. It only reads.
package balancerwait

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	clientcmd "k8s.io/client-go/tools/clientcmd/api"

	"github.com/drydock/drydock/internal/synth/eksauth"
	"github.com/drydock/drydock/internal/synth/hook"
)

// kinds are the objects behind which a load balancer or a target group can stand.
var kinds = []schema.GroupVersionResource{
	{Version: "v1", Resource: "services"},
	{Group: "networking.k8s.io", Version: "v1", Resource: "ingresses"},
	{Group: "gateway.networking.k8s.io", Version: "v1", Resource: "gateways"},
	{Group: "elbv2.k8s.aws", Version: "v1beta1", Resource: "targetgroupbindings"},
}

// Connect returns a client that signs in as the Kubernetes and Helm providers do.
func Connect(input hook.Wait) (metadata.Interface, error) {
	config, err := RestConfig(input)
	if err != nil {
		return nil, err
	}
	return metadata.NewForConfig(config)
}

// RestConfig returns the settings of such a client.
func RestConfig(input hook.Wait) (*rest.Config, error) {
	authority, err := base64.StdEncoding.DecodeString(input.CertificateAuthority)
	if err != nil {
		return nil, fmt.Errorf("the cluster's certificate authority is not base64: %w", err)
	}
	command, args := input.Caller().Exec(input.Cluster, input.Region)
	config := &rest.Config{
		Host: input.Endpoint, TLSClientConfig: rest.TLSClientConfig{CAData: authority}, Timeout: 20 * time.Second,
		ExecProvider: &clientcmd.ExecConfig{
			APIVersion: eksauth.APIVersion, Command: command, InteractiveMode: clientcmd.NeverExecInteractiveMode,
			Args: args,
		},
	}
	if input.Proxy != "" {
		proxy, err := url.Parse(input.Proxy)
		if err != nil {
			return nil, err
		}
		config.Proxy = http.ProxyURL(proxy)
	}
	return config, nil
}

// attempts is how many looks in a row may fail before the cluster counts as unreachable.
const attempts = 3

// Wait returns once no object is waiting for its load balancer to go, looking again after each pause.
func Wait(ctx context.Context, client metadata.Interface, pause time.Duration, out io.Writer) error {
	return Poll(ctx, "load balancers", func() ([]string, error) { return leaving(ctx, client) }, pause, out)
}

// Poll returns once look names no object that still has such things.
func Poll(ctx context.Context, things string, look func() ([]string, error), pause time.Duration, out io.Writer) error {
	var told string
	for failures := 0; ; {
		names, err := look()
		switch list := strings.Join(names, ", "); {
		case err != nil && ctx.Err() != nil:
			return fmt.Errorf("stopped waiting for %s: %w", cmp.Or(told, "Kubernetes"), ctx.Err())
		case err != nil:
			if failures++; failures == attempts {
				return fmt.Errorf("cannot ask Kubernetes: %w", err)
			}
		case list == "":
			return nil
		default:
			if failures = 0; list != told {
				fmt.Fprintln(out, "Waiting for the", things, "of", list)
			}
			told = list
		}
		select {
		case <-ctx.Done(): // the next look says so
		case <-time.After(pause):
		}
	}
}

func leaving(ctx context.Context, client metadata.Interface) ([]string, error) {
	var names []string
	for _, kind := range kinds {
		list, err := client.Resource(kind).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			continue // the cluster has no such kind
		}
		if err != nil {
			return nil, err
		}
		for _, object := range list.Items {
			if object.DeletionTimestamp != nil && slices.ContainsFunc(object.Finalizers, guardsBalancer) {
				names = append(names, kind.Resource+" "+object.Namespace+"/"+object.Name)
			}
		}
	}
	return names, nil
}

// guardsBalancer knows the finalizers of Kubernetes' own controller, of AWS's, and of Auto Mode's.
func guardsBalancer(finalizer string) bool {
	domain, _, _ := strings.Cut(finalizer, "/")
	return finalizer == "service.kubernetes.io/load-balancer-cleanup" || strings.HasSuffix(domain, ".k8s.aws") || strings.HasSuffix(domain, ".eks.amazonaws.com")
}
