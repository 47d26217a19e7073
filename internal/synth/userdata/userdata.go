// Package userdata writes the user data of EKS nodes, as text that may hold tokens.
package userdata

import (
	"github.com/drydock/drydock/internal/synth/hostproxy"
)

// Taint is a Kubernetes taint.
type Taint struct{ Key, Value, Effect string }

// String writes the taint as kubectl and the kubelet do.
func (t Taint) String() string {
	if t.Value == "" {
		return t.Key + ":" + t.Effect
	}
	return t.Key + "=" + t.Value + ":" + t.Effect
}

// Join tells a node which cluster to join, and as what.
type Join struct {
	ClusterName, Endpoint, CertificateAuthority string
	ServiceCidr, DNSAddress                     string
	Labels                                      map[string]string
	Taints                                      []Taint
}

// Node is all that goes into a node's user data.
type Node struct {
	// Join is nil where EKS adds it: in a managed group on EKS's own image.
	Join *Join
	// MaxPods overrides the image's pod limit unless it is 0.
	MaxPods int
	// DrainsItself is for nodes that EKS does not drain. It needs Join.
	DrainsItself bool
	// Proxy is the way out, and whom to trust on it.
	Proxy hostproxy.Settings
	// Extra is the user's own addition.
	Extra string
}

// Problem is what is wrong with a Node's Extra.
type Problem struct{ What, Remedy string }
