package eksauth

import "github.com/drydock/drydock/internal/synth/yamltext"

// Kubeconfig is a file for one cluster. Proxy may be empty.
type Kubeconfig struct {
	Cluster, Region                       string
	Endpoint, CertificateAuthority, Proxy string
	Caller                                Caller
}

func (k Kubeconfig) context() string { return k.Cluster + "." + k.Region }

// Name is never `config`, so the file cannot overwrite the user's.
func (k Kubeconfig) Name() string { return k.context() + ".yaml" }

// Content is the file's YAML. Tokens in it stay intact.
func (k Kubeconfig) Content() string {
	type object = map[string]any
	name := k.context()
	server := object{"server": k.Endpoint, "certificate-authority-data": k.CertificateAuthority}
	if k.Proxy != "" {
		server["proxy-url"] = k.Proxy
	}
	command, args := k.Caller.Exec(k.Cluster, k.Region)
	return yamltext.Must(object{
		"apiVersion":      "v1",
		"kind":            "Config",
		"current-context": name,
		"clusters":        []object{{"name": name, "cluster": server}},
		"users":           []object{{"name": name, "user": object{"exec": object{"apiVersion": APIVersion, "command": command, "args": args}}}},
		"contexts":        []object{{"name": name, "context": object{"cluster": name, "user": name}}},
	})
}
