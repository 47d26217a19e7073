package stage

import (
	"crypto/tls"
	"fmt"
	"net"
	"os"

	"github.com/drydock/drydock/internal/emulator/admission"
)

// The cluster's egress is to pods, and the control plane's to webhooks that have a URL.
const egressSelector = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - {name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
  - {name: controlplane, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
`

// serveEgress takes every connection that the API server makes, but for those to etcd.
func (s *Stage) serveEgress(at addresses, identity keyPair) error {
	authority, err := tls.X509KeyPair(identity.certificate, identity.key)
	if err != nil {
		return err
	}
	socket := s.path("egress.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return fmt.Errorf("cannot make a socket for admission webhooks: %w; set TMPDIR to a shorter path", err)
	}
	s.webhooks = &admission.Server{Kubernetes: s.Kubernetes, Authority: authority, Authenticator: at.webhook.Addr().String(), Unjudged: s.Gateway.Unjudged}
	s.serve(listener, s.webhooks)
	return os.WriteFile(s.kubeFile("egress.yaml"), fmt.Appendf(nil, egressSelector, socket), 0o600)
}
