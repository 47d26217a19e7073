package charts

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// customKinds lists, by chart and API group, the kinds that users' charts count on that chart to define.
var customKinds = map[string]map[string][]string{
	"base": {
		"networking.istio.io": {"DestinationRule", "EnvoyFilter", "Gateway", "ProxyConfig", "ServiceEntry", "Sidecar", "VirtualService", "WorkloadEntry", "WorkloadGroup"},
		"security.istio.io":   {"AuthorizationPolicy", "PeerAuthentication", "RequestAuthentication"},
		"telemetry.istio.io":  {"Telemetry"},
		"extensions.istio.io": {"WasmPlugin"},
	},
	"aws-load-balancer-controller": {"elbv2.k8s.aws": {"TargetGroupBinding"}},
}

// standIns holds, by chart, a template of the pods and webhooks that other releases depend on.
//
//go:embed standins
var standIns embed.FS

// standInFor returns nothing for a chart that has none. Many charts are named gateway.
func standInFor(r release) []byte {
	name := path.Base(r.Chart)
	if name == "gateway" && !strings.Contains(r.Name+r.Repository+r.Chart, "istio") {
		return nil
	}
	template, _ := standIns.ReadFile("standins/" + name + ".yaml")
	return template
}

// writePlaceholder writes a chart that installs nothing but its stand-in and those kinds, with no schema.
func writePlaceholder(dir string, r release) error {
	name := path.Base(r.Chart)
	var definitions strings.Builder
	for group, kinds := range customKinds[name] {
		for _, kind := range kinds {
			plural := strings.ToLower(kind) + "s"
			if stem, found := strings.CutSuffix(plural, "ys"); found && kind != "Gateway" {
				plural = stem + "ies"
			}
			fmt.Fprintf(&definitions, "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %s.%s}\n"+
				"spec:\n  group: %[2]s\n  scope: Namespaced\n  names: {kind: %[3]s, plural: %[1]s}\n  versions:\n", plural, group, kind)
			for _, apiVersion := range []string{"v1", "v1beta1", "v1alpha3", "v1alpha1"} {
				fmt.Fprintf(&definitions, "    - {name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n",
					apiVersion, apiVersion == "v1")
			}
		}
	}
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "templates"), 0o755),
		os.WriteFile(filepath.Join(dir, "Chart.yaml"), fmt.Appendf(nil, "apiVersion: v2\nname: %q\nversion: %q\n", name, cmp.Or(r.Version, "0.0.0")), 0o644),
		os.WriteFile(filepath.Join(dir, "templates", "kinds.yaml"), []byte(definitions.String()), 0o644),
		os.WriteFile(filepath.Join(dir, "templates", "standin.yaml"), standInFor(r), 0o644),
	)
}
