package nomadscript

import (
	_ "embed"
	"strconv"
	"strings"
)

const (
	// IngressID names the job of Traefik.
	IngressID = "drydock-ingress"
	// IngressPort takes the load balancer's requests.
	IngressPort = 8480
	// IngressPingPort takes its health checks.
	IngressPingPort = 8481
	// IngressMemoryMiB is what Traefik sets aside on each client of its pool.
	IngressMemoryMiB = 256
)

//go:embed ingress.nomad.hcl
var ingressJob string

// Ingress is Traefik on each client of a pool.
type Ingress struct {
	Pool, Image string
	// Namespaces are those whose services it routes to.
	Namespaces []string
	// Trusted are the ranges whose X-Forwarded headers it keeps.
	Trusted []string
}

// Job returns the system job.
func (i Ingress) Job() []byte {
	return []byte(fill(ingressJob,
		"@INGRESS@", IngressID, "@POOL@", i.Pool, "@IMAGE@", i.Image,
		"@NAMESPACES@", strings.Join(i.Namespaces, ","), "@TRUSTED@", strings.Join(i.Trusted, ","),
		"@WEB_PORT@", strconv.Itoa(IngressPort), "@PING_PORT@", strconv.Itoa(IngressPingPort), "@MEMORY@", strconv.Itoa(IngressMemoryMiB),
	))
}
