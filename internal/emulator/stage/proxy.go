package stage

import (
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
)

// Proxy is the HTTP proxy of every program in a rehearsal. It tunnels to the
// API server, as cluster.proxyUrl would, passes S3 Control's calls to the
// gateway, and refuses and notes all else.
type Proxy struct {
	URL     string
	allowed string
	// s3Control is the gateway's address behind the account id, a name that the SDK makes and no resolver knows.
	s3Control string
	gateway   http.Handler

	mu      sync.Mutex
	refused []string
}

// Refused lists the hosts that something tried to reach.
func (p *Proxy) Refused() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(p.refused)))
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.gateway != nil && r.Host == p.s3Control {
		p.gateway.ServeHTTP(w, r)
		return
	}
	if r.Method != http.MethodConnect || r.Host != p.allowed {
		p.mu.Lock()
		p.refused = append(p.refused, r.Host)
		p.mu.Unlock()
		http.Error(w, "a rehearsal does not reach "+r.Host, http.StatusForbidden)
		return
	}
	server, err := net.Dial("tcp", p.allowed)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer client.Close()
	// From here an error is only one end hanging up, which the other end sees.
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, buffered)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}
