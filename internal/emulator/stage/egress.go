package stage

import (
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
func (s *Stage) serveEgress(p *controlPlane) error {
	authority, err := p.identity.parse()
	if err != nil {
		return err
	}
	socket := s.path(numbered("egress", p.number) + ".sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return fmt.Errorf("cannot make a socket for admission webhooks: %w; set TMPDIR to a shorter path", err)
	}
	p.webhooks = &admission.Server{Kubernetes: p.Kubernetes, Authority: authority, Authenticator: p.authenticator.Addr().String(), Unjudged: s.Gateway.Unjudged}
	s.serve(listener, p.webhooks)
	return os.WriteFile(p.file("egress.yaml"), fmt.Appendf(nil, egressSelector, socket), 0o600)
}
