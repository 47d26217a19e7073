package eks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/gateway/eks/offer"
)

// offered also takes any name of the Marketplace's form, vendor_product, since that list changes by the week.
func offered(name string) (offer.Addon, bool) {
	addon, known := offer.Find(name)
	return addon, known || strings.Contains(name, "_")
}

// AddonNamespace returns the namespace of an add-on's pods.
func AddonNamespace(name string) string {
	addon, _ := offer.Find(name)
	return cmp.Or(addon.Namespace, "kube-system")
}

// defaultAddonVersion is EKS's. For a newer Kubernetes it is the last that is known, and where that cannot be, it is made up.
func defaultAddonVersion(addon offer.Addon, kubernetes int) offer.Version {
	for known := kubernetes; known >= oldestMinor && (known == kubernetes || addon.Name != "kube-proxy"); known-- {
		if i := slices.IndexFunc(addon.Versions, func(v offer.Version) bool { return slices.Contains(v.DefaultFor, known) }); i >= 0 {
			return addon.Versions[i]
		}
	}
	return offer.Version{Name: fmt.Sprintf("v1.%d.0-eksbuild.1", kubernetes)}
}

func (s *Service) routeCatalogue() {
	route(s, "GET /addons/supported-versions", "addons", describeAddonVersions)
	route(s, "GET /addons/configuration-schemas", "", describeAddonConfiguration)
}

type addonInfo struct {
	Name      string         `json:"addonName"`
	Namespace string         `json:"defaultNamespace,omitempty"`
	Versions  []addonVersion `json:"addonVersions"`
}

type addonVersion struct {
	Version         string          `json:"addonVersion"`
	Compatibilities []compatibility `json:"compatibilities"`
}

type compatibility struct {
	ClusterVersion string `json:"clusterVersion"`
	Default        bool   `json:"defaultVersion"`
}

func describeAddonVersions(r *http.Request, _ none) ([]addonInfo, error) {
	name, kubernetes, addons := r.URL.Query().Get("addonName"), minor(r.URL.Query().Get("kubernetesVersion")), offer.Known().Addons
	if addon, exists := offered(name); exists {
		addons = []offer.Addon{addon}
	} else if name != "" {
		addons = nil
	}
	infos := []addonInfo{}
	for _, addon := range addons {
		if kubernetes != 0 && !addon.Covers(kubernetes) {
			addon.Versions = []offer.Version{{Name: defaultAddonVersion(addon, kubernetes).Name, Minors: []int{kubernetes}, DefaultFor: []int{kubernetes}}}
		}
		info := addonInfo{Name: addon.Name, Namespace: addon.Namespace}
		for _, version := range addon.Versions {
			listed := addonVersion{Version: version.Name}
			for _, minor := range version.Minors {
				if kubernetes == 0 || minor == kubernetes {
					listed.Compatibilities = append(listed.Compatibilities, compatibility{fmt.Sprint("1.", minor), slices.Contains(version.DefaultFor, minor)})
				}
			}
			if listed.Compatibilities != nil {
				info.Versions = append(info.Versions, listed)
			}
		}
		infos = append(infos, info)
	}
	return infos, nil
}

type addonConfiguration struct {
	Name    string `json:"addonName"`
	Version string `json:"addonVersion"`
	Schema  string `json:"configurationSchema"`
}

// describeAddonConfiguration gives a version that is not known a schema that takes any object.
func describeAddonConfiguration(r *http.Request, _ none) (addonConfiguration, error) {
	addon, exists := offered(r.URL.Query().Get("addonName"))
	if !exists {
		return addonConfiguration{}, notFound("No addon found for name: %s.", addon.Name)
	}
	version, _ := addon.Version(r.URL.Query().Get("addonVersion"))
	schema, err := []byte(`{"type":"object"}`), error(nil)
	if version.Values != 0 {
		schema, err = json.Marshal(version.Schema())
	}
	return addonConfiguration{addon.Name, version.Name, string(schema)}, err
}
