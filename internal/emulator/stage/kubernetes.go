package stage

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/drydock/drydock/internal/emulator/admission"
	"github.com/drydock/drydock/internal/sys/clientset"
)

// controlPlane is an API server with its etcd, scheduler and controller manager.
type controlPlane struct {
	// Kubernetes has an administrator's rights.
	Kubernetes clientset.Interface
	metadata   metadata.Interface

	// number counts from 1, and tells its files and logs from the others'.
	number                    int
	dir                       string
	identity                  keyPair
	etcd, etcdPeer, apiServer netip.AddrPort
	authenticator             net.Listener
	webhooks                  *admission.Server
}

func (p *controlPlane) file(name string) string { return filepath.Join(p.dir, name) }

func (p *controlPlane) url() string { return "https://" + p.apiServer.String() }

func (s *Stage) startControlPlane(ctx context.Context, number int) (*controlPlane, error) {
	p := &controlPlane{number: number, dir: s.path(numbered("kubernetes", number))}
	if err := s.prepareControlPlane(p); err != nil {
		return nil, err
	}
	if err := s.launchAndAwait(ctx, p.etcdService(), listening(p.etcd)); err != nil {
		return nil, err
	}
	err := s.launchAndAwait(ctx, p.apiServerService(), func(ctx context.Context) error {
		return p.Kubernetes.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
	if err != nil {
		return nil, err
	}
	if err := s.launch(p.controller("kube-scheduler")); err != nil {
		return nil, err
	}
	// Simulated nodes send no heartbeats.
	manager := p.controller("kube-controller-manager", "--controllers=*,-node-lifecycle-controller",
		"--root-ca-file="+p.file("server.crt"), "--service-account-private-key-file="+p.file("server.key"),
		"--flex-volume-plugin-dir="+p.file("volume-plugins"), "--kube-api-qps=200", "--kube-api-burst=400")
	return p, s.launchAndAwait(ctx, manager, func(ctx context.Context) error {
		_, err := p.Kubernetes.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

// prepareControlPlane chooses the addresses, writes the servers' files and makes the administrator's client.
func (s *Stage) prepareControlPlane(p *controlPlane) (err error) {
	if p.authenticator, err = s.listen(); err != nil {
		return err
	}
	for _, address := range []*netip.AddrPort{&p.etcd, &p.etcdPeer, &p.apiServer} {
		if *address, err = s.freePort(); err != nil {
			return err
		}
	}
	if p.identity, err = newCertificate(); err != nil {
		return err
	}
	token := rand.Text()
	admin := &rest.Config{
		Host:            p.url(),
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: p.identity.certificate},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
	if p.metadata, err = metadata.NewForConfig(admin); err != nil {
		return err
	}
	p.Kubernetes, err = clientset.New(admin)
	return errors.Join(err,
		os.MkdirAll(p.dir, 0o700),
		s.serveEgress(p),
		os.WriteFile(p.file("server.crt"), p.identity.certificate, 0o600),
		os.WriteFile(p.file("server.key"), p.identity.key, 0o600),
		os.WriteFile(p.file("tokens.csv"), []byte(token+",stage,stage,system:masters\n"), 0o600),
		writeKubeconfig(p.file("admin.yaml"), clientapi.Cluster{Server: p.url(), CertificateAuthorityData: p.identity.certificate}, token),
		writeKubeconfig(p.file("webhook.yaml"), clientapi.Cluster{Server: "http://" + p.authenticator.Addr().String()}, ""),
	)
}

func writeKubeconfig(file string, cluster clientapi.Cluster, token string) error {
	const name = "stage"
	return clientcmd.WriteToFile(clientapi.Config{
		Clusters:       map[string]*clientapi.Cluster{name: &cluster},
		AuthInfos:      map[string]*clientapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, file)
}

func (p *controlPlane) etcdService() service {
	client, peer := "http://"+p.etcd.String(), "http://"+p.etcdPeer.String()
	return service{name: numbered("etcd", p.number), program: "etcd", args: []string{
		"--data-dir=" + p.file("etcd"),
		"--unsafe-no-fsync",
		"--listen-client-urls=" + client,
		"--advertise-client-urls=" + client,
		"--listen-peer-urls=" + peer,
		"--initial-advertise-peer-urls=" + peer,
		"--initial-cluster=default=" + peer,
	}}
}

func (p *controlPlane) apiServerService() service {
	return service{name: numbered("kube-apiserver", p.number), program: "kube-apiserver", args: []string{
		"--etcd-servers=http://" + p.etcd.String(),
		"--bind-address=" + p.apiServer.Addr().String(),
		"--advertise-address=" + p.apiServer.Addr().String(),
		"--endpoint-reconciler-type=none", // which refuses a loopback address
		"--secure-port=" + strconv.Itoa(int(p.apiServer.Port())),
		"--cert-dir=" + p.file(""),
		"--tls-cert-file=" + p.file("server.crt"),
		"--tls-private-key-file=" + p.file("server.key"),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + p.file("server.key"),
		"--service-account-signing-key-file=" + p.file("server.key"),
		"--service-cluster-ip-range=172.20.0.0/16",
		"--allow-privileged=true",
		"--authorization-mode=RBAC",
		"--token-auth-file=" + p.file("tokens.csv"),
		"--authentication-token-webhook-config-file=" + p.file("webhook.yaml"),
		"--authentication-token-webhook-version=v1",
		"--authentication-token-webhook-cache-ttl=1s", // so that an entry's removal shows
		// No controller takes the not-ready taint off a new node.
		"--disable-admission-plugins=TaintNodesByCondition",
		// As on EKS, a webhook is called at a pod's address and not at its Service's.
		"--enable-aggregator-routing=true",
		"--egress-selector-config-file=" + p.file("egress.yaml"),
	}, env: []string{"NO_PROXY=*", "no_proxy=*", "SSL_CERT_FILE=" + p.file("server.crt")}}
}

func (p *controlPlane) controller(program string, args ...string) service {
	common := []string{"--kubeconfig=" + p.file("admin.yaml"), "--leader-elect=false", "--secure-port=0"}
	return service{name: numbered(program, p.number), program: program, args: append(common, args...)}
}
