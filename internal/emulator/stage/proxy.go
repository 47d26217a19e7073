package stage

import (
	"net/http"
	"slices"
	"sync"

	"github.com/drydock/drydock/internal/emulator/limitation"
	"github.com/drydock/drydock/internal/emulator/tunnel"
)

// Proxy is the HTTP proxy of every program in a rehearsal. It tunnels to the
// API servers, as cluster.proxyUrl would, answers for their OIDC issuers, passes
// S3 Control's calls to the gateway, and refuses and notes all else.
type Proxy struct {
	URL string
	// apiServers has their addresses as its keys.
	apiServers sync.Map
	issuer     *issuer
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
	_, isAPIServer := p.apiServers.Load(r.Host)
	isIssuer := issuerHost.MatchString(r.Host)
	refusal := limitation.New("a rehearsal does not reach %s", r.Host)
	if r.Method != http.MethodConnect || !isAPIServer && !isIssuer {
		p.mu.Lock()
		p.refused = append(p.refused, r.Host)
		p.mu.Unlock()
	}
	if r.Method != http.MethodConnect {
		http.Error(w, refusal.Error(), http.StatusForbidden)
		return
	}
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer client.Close()
	switch {
	case isAPIServer:
		tunnel.To(client, r.Host)
	case isIssuer:
		tunnel.Accept(client)
		p.issuer.serve(client)
	default:
		tunnel.Refuse(client, http.StatusForbidden, refusal.Error())
	}
}
