// Package clientset is client-go's clientset, cut to the API groups that Drydock calls. The whole one takes half a minute to compile.
package clientset

import (
	"cmp"

	"k8s.io/client-go/discovery"
	admissionregistrationv1 "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"
	appsv1 "k8s.io/client-go/kubernetes/typed/apps/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	discoveryv1 "k8s.io/client-go/kubernetes/typed/discovery/v1"
	networkingv1 "k8s.io/client-go/kubernetes/typed/networking/v1"
	rbacv1 "k8s.io/client-go/kubernetes/typed/rbac/v1"
	storagev1 "k8s.io/client-go/kubernetes/typed/storage/v1"
	"k8s.io/client-go/rest"
)

// Interface is a part of kubernetes.Interface, so client-go's fake has it too.
type Interface interface {
	Discovery() discovery.DiscoveryInterfaces
	AdmissionregistrationV1() admissionregistrationv1.AdmissionregistrationV1Interface
	AppsV1() appsv1.AppsV1Interface
	CoreV1() corev1.CoreV1Interface
	DiscoveryV1() discoveryv1.DiscoveryV1Interface
	NetworkingV1() networkingv1.NetworkingV1Interface
	RbacV1() rbacv1.RbacV1Interface
	StorageV1() storagev1.StorageV1Interface
}

type clients struct {
	server                discovery.DiscoveryInterfaces
	admissionregistration admissionregistrationv1.AdmissionregistrationV1Interface
	apps                  appsv1.AppsV1Interface
	core                  corev1.CoreV1Interface
	discovery             discoveryv1.DiscoveryV1Interface
	networking            networkingv1.NetworkingV1Interface
	rbac                  rbacv1.RbacV1Interface
	storage               storagev1.StorageV1Interface
}

// New returns clients that share their connections.
func New(config *rest.Config) (Interface, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = cmp.Or(config.UserAgent, rest.DefaultKubernetesUserAgent())
	shared, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	var c clients
	var errs [8]error
	c.server, errs[0] = discovery.NewDiscoveryClientForConfigAndClient(config, shared)
	c.admissionregistration, errs[1] = admissionregistrationv1.NewForConfigAndClient(config, shared)
	c.apps, errs[2] = appsv1.NewForConfigAndClient(config, shared)
	c.core, errs[3] = corev1.NewForConfigAndClient(config, shared)
	c.discovery, errs[4] = discoveryv1.NewForConfigAndClient(config, shared)
	c.networking, errs[5] = networkingv1.NewForConfigAndClient(config, shared)
	c.rbac, errs[6] = rbacv1.NewForConfigAndClient(config, shared)
	c.storage, errs[7] = storagev1.NewForConfigAndClient(config, shared)
	return c, cmp.Or(errs[:]...)
}

func (c clients) Discovery() discovery.DiscoveryInterfaces { return c.server }

func (c clients) AdmissionregistrationV1() admissionregistrationv1.AdmissionregistrationV1Interface {
	return c.admissionregistration
}

func (c clients) AppsV1() appsv1.AppsV1Interface { return c.apps }

func (c clients) CoreV1() corev1.CoreV1Interface { return c.core }

func (c clients) DiscoveryV1() discoveryv1.DiscoveryV1Interface { return c.discovery }

func (c clients) NetworkingV1() networkingv1.NetworkingV1Interface { return c.networking }

func (c clients) RbacV1() rbacv1.RbacV1Interface { return c.rbac }

func (c clients) StorageV1() storagev1.StorageV1Interface { return c.storage }
