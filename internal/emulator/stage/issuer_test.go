package stage

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"testing"

	"github.com/drydock/drydock/internal/emulator/limitation"
)

func TestTheProxyAnswersForIssuersAndOwnsUpToTheRest(t *testing.T) {
	s := &Stage{Options: Options{Dir: t.TempDir()}}
	if err := os.Mkdir(s.path("home"), 0o700); err != nil {
		t.Fatal(err)
	}
	own, err := s.newIssuer()
	if err != nil {
		t.Fatal(err)
	}
	proxy := &Proxy{issuer: own}
	front := httptest.NewServer(proxy)
	defer front.Close()
	authority, _ := os.ReadFile(s.authorityFile())
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	client := &http.Client{Transport: &http.Transport{
		Proxy: func(*http.Request) (*url.URL, error) { return url.Parse(front.URL) }, TLSClientConfig: &tls.Config{RootCAs: roots},
	}}
	certificate := func(address string) (*x509.Certificate, error) {
		response, err := client.Head(address)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		return response.TLS.PeerCertificates[0], nil
	}

	const issuer = "https://oidc.eks.no-region-1.amazonaws.com/id/1"
	first, firstErr := certificate(issuer)
	second, secondErr := certificate(issuer)
	if firstErr != nil || secondErr != nil || !first.Equal(second) || len(proxy.Refused()) > 0 {
		t.Errorf("two looks do not give one certificate: %v, %v; refused: %v", firstErr, secondErr, proxy.Refused())
	}
	if _, err = certificate("https://elsewhere.invalid"); err == nil {
		t.Fatal("another host was reached")
	}
	if lacking, found := limitation.Find(err.Error()); !found || lacking.What != "a rehearsal does not reach elsewhere.invalid:443" {
		t.Errorf("another host gives %v", err)
	}
}

func TestOnlyOtherWorkKeepsAGroupWaiting(t *testing.T) {
	for address, waits := range map[string]bool{
		`module.eks.module.group["a"].aws_eks_node_group.this[0]`: true, "helm_release.web": true, "kubernetes_deployment_v1.web": true,
		"module.eks.time_sleep.this[0]": false, "module.vpc.aws_nat_gateway.this[0]": false, "module.kubernetes_addons.time_sleep.this": false,
	} {
		if waiter.MatchString(address) != waits {
			t.Errorf("%s is a waiter: %t", address, !waits)
		}
	}
}
