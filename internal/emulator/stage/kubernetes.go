package stage

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"
)

func (s *Stage) kubeFile(name string) string { return s.path("kubernetes", name) }

func (s *Stage) startKubernetes(ctx context.Context, at addresses, identity keyPair) error {
	if err := s.prepareKubernetes(at, identity); err != nil {
		return err
	}
	if err := s.launch(s.etcd(at)); err != nil {
		return err
	}
	if err := s.await(ctx, "etcd", listening(at.etcd)); err != nil {
		return err
	}
	if err := s.launch(s.apiServer(at)); err != nil {
		return err
	}
	err := s.await(ctx, "kube-apiserver", func(ctx context.Context) error {
		return s.Kubernetes.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
	if err != nil {
		return err
	}
	err = errors.Join(
		s.launch(s.controller("kube-scheduler")),
		// Simulated nodes send no heartbeats.
		s.launch(s.controller("kube-controller-manager", "--controllers=*,-node-lifecycle-controller",
			"--root-ca-file="+s.kubeFile("server.crt"), "--service-account-private-key-file="+s.kubeFile("server.key"),
			"--flex-volume-plugin-dir="+s.kubeFile("volume-plugins"), "--kube-api-qps=200", "--kube-api-burst=400")),
	)
	if err != nil {
		return err
	}
	return s.await(ctx, "kube-controller-manager", func(ctx context.Context) error {
		_, err := s.Kubernetes.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

// prepareKubernetes writes the servers' files and makes the administrator's client.
func (s *Stage) prepareKubernetes(at addresses, identity keyPair) error {
	server, token := "https://"+at.apiServer.String(), rand.Text()
	var err error
	s.Kubernetes, err = kubernetes.NewForConfig(&rest.Config{
		Host:            server,
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: identity.certificate},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	})
	return errors.Join(err,
		s.serveEgress(at, identity),
		os.WriteFile(s.kubeFile("server.crt"), identity.certificate, 0o600),
		os.WriteFile(s.kubeFile("server.key"), identity.key, 0o600),
		os.WriteFile(s.kubeFile("tokens.csv"), []byte(token+",stage,stage,system:masters\n"), 0o600),
		writeKubeconfig(s.kubeFile("admin.yaml"), clientapi.Cluster{Server: server, CertificateAuthorityData: identity.certificate}, token),
		writeKubeconfig(s.kubeFile("webhook.yaml"), clientapi.Cluster{Server: "http://" + at.webhook.Addr().String()}, ""),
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

func (s *Stage) etcd(at addresses) service {
	client, peer := "http://"+at.etcd.String(), "http://"+at.etcdPeer.String()
	return service{name: "etcd", program: "etcd", args: []string{
		"--data-dir=" + s.kubeFile("etcd"),
		"--unsafe-no-fsync",
		"--listen-client-urls=" + client,
		"--advertise-client-urls=" + client,
		"--listen-peer-urls=" + peer,
		"--initial-advertise-peer-urls=" + peer,
		"--initial-cluster=default=" + peer,
	}}
}

func (s *Stage) apiServer(at addresses) service {
	return service{name: "kube-apiserver", program: "kube-apiserver", args: []string{
		"--etcd-servers=http://" + at.etcd.String(),
		"--bind-address=" + at.apiServer.Addr().String(),
		"--advertise-address=" + at.apiServer.Addr().String(),
		"--endpoint-reconciler-type=none", // which refuses a loopback address
		"--secure-port=" + strconv.Itoa(int(at.apiServer.Port())),
		"--cert-dir=" + s.kubeFile(""),
		"--tls-cert-file=" + s.kubeFile("server.crt"),
		"--tls-private-key-file=" + s.kubeFile("server.key"),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + s.kubeFile("server.key"),
		"--service-account-signing-key-file=" + s.kubeFile("server.key"),
		"--service-cluster-ip-range=172.20.0.0/16",
		"--allow-privileged=true",
		"--authorization-mode=RBAC",
		"--token-auth-file=" + s.kubeFile("tokens.csv"),
		"--authentication-token-webhook-config-file=" + s.kubeFile("webhook.yaml"),
		"--authentication-token-webhook-version=v1",
		"--authentication-token-webhook-cache-ttl=1s", // so that an entry's removal shows
		// No controller takes the not-ready taint off a new node.
		"--disable-admission-plugins=TaintNodesByCondition",
		// As on EKS, a webhook is called at a pod's address and not at its Service's.
		"--enable-aggregator-routing=true",
		"--egress-selector-config-file=" + s.kubeFile("egress.yaml"),
	}, env: []string{"NO_PROXY=*", "no_proxy=*", "SSL_CERT_FILE=" + s.kubeFile("server.crt")}}
}

func (s *Stage) controller(program string, args ...string) service {
	common := []string{"--kubeconfig=" + s.kubeFile("admin.yaml"), "--leader-elect=false", "--secure-port=0"}
	return service{name: program, program: program, args: append(common, args...)}
}
