package admission

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"slices"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/clientset"
)

// Mount returns the key pairs in the Secrets that are a pod's volumes, as they are now.
func Mount(ctx context.Context, api clientset.Interface, pod core.Pod) (pairs []tls.Certificate, _ error) {
	for _, volume := range pod.Spec.Volumes {
		if volume.Secret == nil {
			continue
		}
		secret, err := api.CoreV1().Secrets(pod.Namespace).Get(ctx, volume.Secret.SecretName, metav1.GetOptions{})
		if apierrors.IsNotFound(err) { // a controller that does not run would make it
			continue
		} else if err != nil {
			return nil, err
		}
		for _, certificate := range secret.Data { // under whatever names
			for _, key := range secret.Data {
				if pair, err := tls.X509KeyPair(certificate, key); err == nil {
					pairs = append(pairs, pair)
				}
			}
		}
	}
	return pairs, nil
}

func validFor(name string) func(tls.Certificate) bool {
	return func(pair tls.Certificate) bool { return pair.Leaf.VerifyHostname(name) == nil }
}

// certificate returns the pod's own, if its webhook was given a bundle to check it by. Otherwise an injector would
// have to run, and the authority signs one.
func (s *Server) certificate(ctx context.Context, name, host string, mounted []tls.Certificate) (*tls.Certificate, error) {
	if own := slices.IndexFunc(mounted, validFor(name)); own >= 0 {
		if given, err := s.hasOwnBundle(ctx, name); given || err != nil {
			return &mounted[own], err
		}
	}
	name = cmp.Or(name, host)
	s.Unjudged.Add(unjudged.Webhook, "the certificate of %s, which is made or injected as it runs", name)
	return Sign(s.Authority, name)
}

// Sign makes a server's certificate for a name or an address.
func Sign(signer tls.Certificate, name string) (*tls.Certificate, error) {
	authority := signer.Leaf
	template := &x509.Certificate{NotBefore: authority.NotBefore, NotAfter: authority.NotAfter, DNSNames: []string{name}}
	if address := net.ParseIP(name); address != nil {
		template.DNSNames, template.IPAddresses = nil, []net.IP{address}
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, authority, authority.PublicKey, signer.PrivateKey)
	return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: signer.PrivateKey}, err
}
