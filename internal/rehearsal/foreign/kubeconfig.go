package foreign

import (
	"path/filepath"
	"slices"

	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// Kubeconfig is the file that stands in for the user's.
func (c *Code) Kubeconfig() string { return filepath.Join(c.workshop.Dir, "kubeconfig") }

// noCluster is the host of a provider that knows of none. It would otherwise try localhost, or refuse to have a proxy.
const noCluster = "no-cluster-yet.invalid"

// blankKubeconfig is for providers that are to find the cluster, and sign in to it, by their own settings.
func (c *Code) blankKubeconfig() string { return c.Kubeconfig() + "-blank" }

// WriteKubeconfig lists the clusters that have been created, each by its name. The newest is the current one.
func (c *Code) WriteKubeconfig() error {
	config := clientapi.NewConfig()
	config.Clusters[noCluster] = &clientapi.Cluster{Server: "https://" + noCluster}
	config.Contexts[noCluster], config.CurrentContext = &clientapi.Context{Cluster: noCluster}, noCluster
	if err := clientcmd.WriteToFile(*config, c.blankKubeconfig()); err != nil {
		return err
	}
	for _, cluster := range c.stage.Clusters() {
		name, server := cluster.Name, cluster.Server()
		config.Clusters[name] = &clientapi.Cluster{Server: server.URL, CertificateAuthorityData: server.CA}
		config.AuthInfos[name] = &clientapi.AuthInfo{Exec: &clientapi.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1beta1", Command: c.around.TokenProgram, Args: []string{"--cluster-name", name},
		}}
		config.Contexts[name], config.CurrentContext = &clientapi.Context{Cluster: name, AuthInfo: name}, name
	}
	return clientcmd.WriteToFile(*config, c.Kubeconfig())
}

// ClusterTargets returns the flags that apply only a root module's clusters, if its providers go by a kubeconfig.
// That is what their user had to do too, before the kubeconfig could be written.
func (r *Root) ClusterTargets() []string {
	if !r.UsesKubeconfig {
		return nil
	}
	return clusterTargets(r.Root, "-target=")
}

func clusterTargets(module *rootmodule.Module, prefix string) (flags []string) {
	for _, resource := range module.Folder.Blocks("resource", 2) {
		// The entries admit the deployer.
		if slices.Contains([]string{"aws_eks_cluster", "aws_eks_access_entry", "aws_eks_access_policy_association"}, resource.Labels[0]) {
			flags = append(flags, prefix+resource.Labels[0]+"."+resource.Labels[1])
		}
	}
	for _, child := range module.Children {
		flags = append(flags, clusterTargets(child, prefix+"module."+child.Name+".")...)
	}
	return flags
}
