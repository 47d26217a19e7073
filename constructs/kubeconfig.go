package constructs

import (
	"path"

	"github.com/drydock/drydock/internal/providers/local/sensitivefile"
	"github.com/drydock/drydock/internal/synth/eksauth"
	"github.com/drydock/drydock/internal/synth/tftext"
	"github.com/drydock/drydock/internal/synth/yamltext"
)

// kubeconfig writes a file of the cluster's own. Its name is never `config`,
// so it cannot overwrite the user's.
func (c clusterBuilder) kubeconfig(cluster Cluster) {
	if c.KubeconfigDir == "" {
		return
	}
	name := c.Name + "." + c.Region
	server := Values{"server": cluster.Endpoint, "certificate-authority-data": cluster.CertificateAuthority}
	if c.ProxyURL != "" {
		server["proxy-url"] = c.ProxyURL
	}
	command, args := c.Credentials.caller().Exec(c.Name, c.Region)
	exec := Values{"apiVersion": eksauth.APIVersion, "command": command, "args": args}
	content := yamltext.Must(Values{
		"apiVersion":      "v1",
		"kind":            "Config",
		"current-context": name,
		"clusters":        []Values{{"name": name, "cluster": server}},
		"users":           []Values{{"name": name, "user": Values{"exec": exec}}},
		"contexts":        []Values{{"name": name, "context": Values{"cluster": name, "user": name}}},
	})
	sensitivefile.NewSensitiveFile(c.scope, new("kubeconfig"), &sensitivefile.SensitiveFileConfig{
		Filename:            tftext.Ptr(path.Join(c.KubeconfigDir, name+".yaml")),
		Content:             tftext.Ptr(content),
		FilePermission:      new("0600"),
		DirectoryPermission: new("0700"),
	})
}
