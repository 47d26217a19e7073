package unsaved

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func init() {
	const core = "/api/v1"
	maps.Copy(finders, map[string]finder{
		"helm_release":                          (*search).release,
		"kubernetes_config_map_v1":              object(core, "configmaps", true),
		"kubernetes_persistent_volume_claim_v1": object(core, "persistentvolumeclaims", true),
		"kubernetes_persistent_volume_v1":       object(core, "persistentvolumes", false),
		"kubernetes_namespace_v1":               object(core, "namespaces", false),
		"kubernetes_pod_v1":                     object(core, "pods", true),
		"kubernetes_service_account_v1":         object(core, "serviceaccounts", true),
		"kubernetes_storage_class_v1":           object("/apis/storage.k8s.io/v1", "storageclasses", false),
	})
}

func object(api, resource string, namespaced bool) finder {
	return func(s *search, ctx context.Context, b *tfmodel.Block) ([]match, error) {
		client, err := s.kubernetes()
		name, namespace := s.text(ctx, b.Get("metadata", "name")), ""
		if err != nil || name == "" {
			return nil, err
		}
		if namespaced {
			namespace = cmp.Or(s.text(ctx, b.Get("metadata", "namespace")), metav1.NamespaceDefault)
		}
		text, err := client.Discovery().RESTClient().Get().AbsPath(api).NamespaceIfScoped(namespace, namespaced).Resource(resource).Name(name).DoRaw(ctx)
		if err != nil {
			return nil, err
		}
		var found metav1.PartialObjectMetadata
		return []match{{id: path.Join(namespace, name), made: &found.CreationTimestamp.Time}}, json.Unmarshal(text, &found)
	}
}

// release reads Helm's record of the first revision. Helm upgrades none whose install it has not seen end.
func (s *search) release(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	client, err := s.kubernetes()
	if err != nil {
		return nil, err
	}
	name, namespace := b.Get("name").Text(), cmp.Or(s.text(ctx, b.Get("namespace")), metav1.NamespaceDefault)
	record, err := client.CoreV1().Secrets(namespace).Get(ctx, "sh.helm.release.v1."+name+".v1", metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	m := match{id: namespace + "/" + name, made: &record.CreationTimestamp.Time}
	if status := record.Labels["status"]; status != "deployed" && status != "superseded" {
		file, err := s.Kubeconfig(ctx)
		if err != nil {
			return nil, err
		}
		m.remove = s.Command("kubeconfig") + " && " + deployed.Shell("drydock", "tools", "run", "deploy,rehearse", "--",
			"helm", "uninstall", name, "--namespace", namespace, "--kubeconfig", filepath.Join(app.KubeconfigDir(s.Config), file.Name()))
	}
	return []match{m}, nil
}
