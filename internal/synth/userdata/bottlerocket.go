package userdata

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/drydock/drydock/internal/synth/hostproxy"
)

type table = map[string]any

const noScripts = "Bottlerocket runs no scripts; give settings such as [settings.kubernetes]"

// Bottlerocket returns TOML settings, or "" if there is nothing to say.
func Bottlerocket(node Node) (string, *Problem) {
	if strings.HasPrefix(node.Extra, "#!") {
		return "", &Problem{"is a script", noScripts}
	}
	settings := table{}
	if err := toml.Unmarshal([]byte(node.Extra), &settings); err != nil {
		return "", &Problem{"is not TOML (" + strings.TrimPrefix(err.Error(), "toml: ") + ")", noScripts}
	}
	for key, value := range settings {
		if _, isTable := value.(table); key != "settings" || !isTable {
			return "", &Problem{"has keys outside [settings], which stop Bottlerocket from booting", "put every table under settings, such as [settings.kubernetes]"}
		}
	}
	if own := kubernetesSettings(node); len(own) > 0 {
		if clash := merge(settings, table{"settings": table{"kubernetes": own}}); clash != nil {
			return "", &Problem{"sets " + strings.Join(clash, ".") + ", which Drydock sets", "remove it, or use the group's own option"}
		}
	}
	if own := proxySettings(node.Proxy); len(own) > 0 {
		if clash := merge(settings, table{"settings": own}); clash != nil {
			return "", &Problem{
				"sets " + strings.Join(clash, ".") + ", which Drydock sets", "remove it; nodeProxy and caBundle apply to every node",
			}
		}
	}
	if node.DrainsItself {
		shutDownGracefully(settings)
	}
	text, err := toml.Marshal(settings)
	if err != nil {
		return "", &Problem{"cannot be written as TOML (" + err.Error() + ")", "simplify it"}
	}
	return string(text), nil
}

// shutDownGracefully stands in for a drain, as Bottlerocket has no shell to run one from.
// A user's own period is kept, and then gets no share for critical pods, which might exceed it.
func shutDownGracefully(settings table) {
	unlessSet := func(key, value string) bool {
		return merge(settings, table{"settings": table{"kubernetes": table{key: value}}}) == nil
	}
	if unlessSet("shutdown-grace-period", "150s") {
		unlessSet("shutdown-grace-period-for-critical-pods", "30s")
	}
}

func proxySettings(proxy hostproxy.Settings) table {
	settings := table{}
	if proxy.URL != "" {
		settings["network"] = table{"https-proxy": proxy.URL, "no-proxy": proxy.NoProxy}
	}
	if proxy.Certificates != "" {
		settings["pki"] = table{"drydock": table{"data": base64.StdEncoding.EncodeToString([]byte(proxy.Certificates)), "trusted": true}}
	}
	return settings
}

func kubernetesSettings(node Node) table {
	settings := table{}
	if node.MaxPods > 0 {
		settings["max-pods"] = node.MaxPods
	}
	join := node.Join
	if join == nil {
		return settings
	}
	settings["cluster-name"] = join.ClusterName
	settings["api-server"] = join.Endpoint
	settings["cluster-certificate"] = join.CertificateAuthority
	settings["cluster-dns-ip"] = join.DNSAddress
	labels, taints := table{}, table{}
	for key, value := range join.Labels {
		labels[key] = value
	}
	for _, taint := range join.Taints {
		earlier, _ := taints[taint.Key].([]string)
		taints[taint.Key] = append(earlier, taint.Value+":"+taint.Effect)
	}
	if len(labels) > 0 {
		settings["node-labels"] = labels
	}
	if len(taints) > 0 {
		settings["node-taints"] = taints
	}
	return settings
}

// merge adds from to into, and returns the path of the first value that both have.
func merge(into, from table) []string {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		if _, taken := into[key]; !taken {
			into[key] = from[key]
			continue
		}
		intoTable, intoIsTable := into[key].(table)
		fromTable, fromIsTable := from[key].(table)
		if !intoIsTable || !fromIsTable {
			return []string{key}
		}
		if clash := merge(intoTable, fromTable); clash != nil {
			return append([]string{key}, clash...)
		}
	}
	return nil
}
