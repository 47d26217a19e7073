package stage

import (
	"bufio"
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"regexp"
	"sync"

	"github.com/drydock/drydock/internal/emulator/admission"
)

var issuerHost = regexp.MustCompile(`^oidc[.-]eks\.[a-z0-9-]+\.(amazonaws\.com(\.cn)?|api\.aws):443$`)

// issuer stands for the clusters' OIDC issuers as far as Terraform uses them: it reads their certificates, for a thumbprint.
type issuer struct {
	authority tls.Certificate
	// byHost keeps each certificate, or every plan would see a new one.
	byHost sync.Map
}

func (s *Stage) authorityFile() string { return s.path("home", "authority.pem") }

func (s *Stage) newIssuer() (*issuer, error) {
	pair, err := newCertificate()
	if err != nil {
		return nil, err
	}
	authority, err := pair.parse()
	if err != nil {
		return nil, err
	}
	return &issuer{authority: authority}, os.WriteFile(s.authorityFile(), pair.certificate, 0o600)
}

func (i *issuer) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	signed, err := admission.Sign(i.authority, hello.ServerName)
	if err != nil {
		return nil, err
	}
	signed.Certificate = append(signed.Certificate, i.authority.Leaf.Raw)
	kept, _ := i.byHost.LoadOrStore(hello.ServerName, signed)
	return kept.(*tls.Certificate), nil
}

// serve answers one request with no document, as a real issuer does at its own address.
func (i *issuer) serve(client net.Conn) {
	secure := tls.Server(client, &tls.Config{GetCertificate: i.certificate})
	defer secure.Close()
	if _, err := http.ReadRequest(bufio.NewReader(secure)); err == nil {
		_ = (&http.Response{StatusCode: http.StatusNotFound, ProtoMajor: 1, ProtoMinor: 1, Close: true}).Write(secure) // fails only if the caller has gone
	}
}
