package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// format is the form of a node's user data.
type format int

const (
	noUserData format = iota
	script
	bareNodeConfig
	multiPart
	bottlerocketTOML
	powerShell
)

// target is the cluster that user data points a kubelet at.
type target struct{ name, endpoint, authority, serviceCIDR string }

// checkFormat says why the image would not read the user data. EKS merges its own into that of a managed group.
func (k kubelet) checkFormat(bottlerocket, merged bool) error {
	switch {
	case k.format == noUserData:
		return nil
	case k.windows && k.format != powerShell:
		return errors.New("the user data is not in <powershell> tags, which is all that EKS merges for Windows")
	case k.windows:
		return nil
	case bottlerocket && k.format != bottlerocketTOML:
		return errors.New("the user data is not TOML, which is all that Bottlerocket reads")
	case !bottlerocket && k.format == bottlerocketTOML:
		return errors.New("the user data is Bottlerocket's TOML, and the image is AL2023")
	case !bottlerocket && merged && k.format != multiPart:
		return errors.New("the user data is not in the MIME multipart format, which a managed group needs")
	}
	return nil
}

// checkBootstrapScript is for Amazon Linux 2, whose script asks EKS for all but the name. That may be in a variable, or anywhere among the flags.
func (k kubelet) checkBootstrapScript(cluster *ekstypes.Cluster) error {
	switch name := aws.ToString(cluster.Name); {
	case k.bootstrapScript == "":
		return errors.New("the user data does not call /etc/eks/bootstrap.sh, by which Amazon Linux 2 joins")
	case !strings.Contains(k.bootstrapScript, name):
		return fmt.Errorf("the user data calls bootstrap.sh, and nowhere names the cluster %s", name)
	}
	return nil
}

func (k kubelet) checkTarget(cluster *ekstypes.Cluster) error {
	if k.target == (target{}) {
		if k.bootstrapScript != "" {
			return errors.New("the user data calls bootstrap.sh, which AL2023 does not have, in place of giving a NodeConfig")
		}
		return errors.New("the user data names no cluster, in a NodeConfig or in Bottlerocket's settings")
	}
	settings := []struct{ what, got, want string }{
		{"name", k.target.name, aws.ToString(cluster.Name)},
		{"endpoint", k.target.endpoint, aws.ToString(cluster.Endpoint)},
		{"certificate authority", k.target.authority, aws.ToString(cluster.CertificateAuthority.Data)},
		{"service CIDR", k.target.serviceCIDR, aws.ToString(cmp.Or(cluster.KubernetesNetworkConfig.ServiceIpv4Cidr, cluster.KubernetesNetworkConfig.ServiceIpv6Cidr))},
	}
	if k.format == bottlerocketTOML { // which finds the CIDR by itself
		settings = settings[:3]
	}
	for _, setting := range settings {
		switch setting.got {
		case setting.want:
		case "":
			return fmt.Errorf("the user data lacks the cluster's %s", setting.what)
		default:
			return fmt.Errorf("the user data gives %.40q for the cluster's %s, not %.40q", setting.got, setting.what, setting.want)
		}
	}
	return nil
}
