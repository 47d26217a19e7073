package constructs

import (
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/installer"
)

// installWith adapts a constructor to installer.AddOn.Install. The function returns what later add-ons wait for.
func installWith(create func(installer.Stack, Cluster) (dependable, error)) func(installer.Stack) ([]dependable, error) {
	return func(s installer.Stack) ([]dependable, error) {
		ready, err := create(s, s.Cluster.(Cluster))
		return []dependable{ready}, err
	}
}

func roleFor(account serviceAccount, binding Binding) *installer.Role {
	return &installer.Role{Namespace: account.namespace, ServiceAccount: account.name, Irsa: binding == Irsa}
}

func accountOf(d addon.Descriptor) serviceAccount {
	return serviceAccount{d.Namespace, d.ServiceAccount.Name}
}

func credentialsOf(s installer.Stack) Credentials {
	return Credentials{Profile: s.Profile, AssumeRole: s.Role, ExternalID: s.ExternalID, SessionName: s.SessionName}
}

// installEksAddon is installWith for a constructor that returns an EksAddon.
func installEksAddon(create func(installer.Stack, Cluster) (*EksAddon, error)) func(installer.Stack) ([]dependable, error) {
	return installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := create(s, cluster)
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
}
