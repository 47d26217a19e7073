// Package admission answers the real API server's calls to admission webhooks. The API server picks the webhooks, finds a
// ready pod, checks its certificate and applies the failure policy. It dials through this package, which stands for
// the network and for the pod. No webhook's code runs: one that is reached admits, and changes nothing.
package admission

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"

	"github.com/drydock/drydock/internal/emulator/tunnel"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/clientset"
)

// Pods is the network of a cluster's pods.
type Pods interface {
	// Dial returns the key pairs that the pod at an address has mounted, or says why the control plane cannot reach it.
	Dial(ctx context.Context, pod netip.AddrPort) ([]tls.Certificate, error)
}

// Server is the HTTP CONNECT proxy of the API server's egress selector.
type Server struct {
	Kubernetes clientset.Interface
	// Authority signs for a webhook that would make or fetch its certificate as it runs. The API server has it as its system root.
	Authority tls.Certificate
	// Authenticator is the address of the token webhook, the only one that is really dialled.
	Authenticator string
	Unjudged      *unjudged.Ledger

	pods atomic.Pointer[Pods]
}

// Attach has calls to pods judged from now on. Until then no pod has an address.
func (s *Server) Attach(pods Pods) { s.pods.Store(&pods) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer conn.Close()
	// From here an error is only one end hanging up, which the other end sees.
	if r.URL.Host == s.Authenticator {
		tunnel.To(conn, s.Authenticator)
		return
	}
	mounted, err := s.dial(r.Context(), r.URL.Host)
	if err != nil {
		// On EKS the packets are dropped, and the call ends with these first words when its time is up.
		tunnel.Refuse(conn, http.StatusGatewayTimeout, "context deadline exceeded: "+err.Error())
		return
	}
	tunnel.Accept(conn)
	secure := tls.Server(conn, &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		host, _, _ := net.SplitHostPort(r.URL.Host) // for an address, which is sent as no name
		return s.certificate(r.Context(), hello.ServerName, host, mounted)
	}})
	defer secure.Close()
	// One call to a connection, so that each is judged by the network as it is then.
	if call, err := http.ReadRequest(bufio.NewReader(secure)); err == nil {
		_ = s.review(call).Write(secure) //nolint:bodyclose // Write closes it
	}
}

// PodRange holds the addresses of pods. It is reserved for tests, and leads nowhere.
var PodRange = netip.MustParsePrefix("198.18.0.0/16")

func (s *Server) dial(ctx context.Context, address string) ([]tls.Certificate, error) {
	pod, err := netip.ParseAddrPort(address)
	if pods := s.pods.Load(); pods != nil && err == nil && PodRange.Contains(pod.Addr()) {
		return (*pods).Dial(ctx, pod)
	}
	s.Unjudged.Add(unjudged.Webhook, "whether the control plane reaches %s, which is not a pod", address)
	return nil, nil
}
