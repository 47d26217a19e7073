package constructs

import (
	"path"

	"github.com/drydock/drydock/internal/providers/local/sensitivefile"
	"github.com/drydock/drydock/internal/synth/eksauth"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// kubeconfig writes a file of the cluster's own.
func (c clusterBuilder) kubeconfig(cluster Cluster) {
	if c.KubeconfigDir == "" {
		return
	}
	file := eksauth.Kubeconfig{
		Cluster: c.Name, Region: c.Region, Endpoint: cluster.Endpoint, CertificateAuthority: cluster.CertificateAuthority,
		Proxy: c.ProxyURL, Caller: c.Credentials.caller(),
	}
	sensitivefile.NewSensitiveFile(c.scope, new("kubeconfig"), &sensitivefile.SensitiveFileConfig{
		Filename:            tftext.Ptr(path.Join(c.KubeconfigDir, file.Name())),
		Content:             tftext.Ptr(file.Content()),
		FilePermission:      new("0600"),
		DirectoryPermission: new("0700"),
	})
}
