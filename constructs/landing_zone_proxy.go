package constructs

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/providers/aws/dataawsvpc"
	"github.com/drydock/drydock/internal/synth/hostproxy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// NodeProxyOptions are the `nodeProxy` section of drydock.yaml.
type NodeProxyOptions struct {
	// URL is the proxy's address, such as http://proxy.example.com:3128, with no password. No tokens. Required.
	URL string `yaml:"url"`
	// NoProxy lists more hosts, domains and ranges to reach directly, such as those of your VPC endpoints. The machine itself, its metadata, the
	// VPC's range, Services and the cluster's API are always reached directly.
	NoProxy []string `yaml:"noProxy"`
}

var (
	proxyURL = check.NewFormat(`https?://[A-Za-z0-9][\w.-]*(:[1-9]\d{0,4})?/?`, "the address of an HTTP proxy",
		"write it like http://proxy.example.com:3128")
	proxyException = check.NewFormat(`\.?\w[\w.-]*(:\d+)?|[\d.]+/\d{1,2}|[0-9a-fA-F]*:[0-9a-fA-F:]+(/\d{1,3})?`,
		"a host, a domain or a range",
		"give one in each item, like git.example.com, .example.com or 10.8.0.0/16, without * or a scheme")
)

func (o NodeProxyOptions) validate() fault.List {
	var faults fault.List
	switch at := fault.At("url"); {
	case tftext.IsToken(o.URL):
		faults.Add(at, "", "is a token, and its port decides a security group's rule", "give it as text")
	case strings.Contains(o.URL, "@"): // the value is left out, or the message would show it
		faults.Add(at, "", "holds a password, which anyone who can describe an instance could read",
			"have the proxy admit the VPC's range instead")
	case proxyURL.Matches(o.URL) && o.port() > 65535:
		faults.Add(at, o.URL, "has a port that is out of range", "use 1 to 65535")
	default:
		proxyURL.Require(&faults, at, o.URL)
	}
	check.Each(&faults, fault.At("noProxy"), o.NoProxy, func(path fault.Path, item string) { proxyException.Check(&faults, path, item) })
	return faults
}

func (o NodeProxyOptions) address() url.URL {
	if parsed, err := url.Parse(o.URL); err == nil {
		return *parsed
	}
	return url.URL{}
}

func (o NodeProxyOptions) port() int {
	address := o.address()
	if port, err := strconv.Atoi(address.Port()); err == nil {
		return port
	}
	return map[string]int{"http": 80, "https": 443}[address.Scheme]
}

// cidr is as much as is known of where the proxy is.
func (o NodeProxyOptions) cidr() string {
	address := o.address()
	if ip, err := netip.ParseAddr(address.Hostname()); err == nil {
		return ip.String() + "/32"
	}
	return anywhere
}

// readCertificates returns the certificates of a PEM file and nothing else of it, since user data is small and no place for a key.
func readCertificates(file string) (string, error) {
	if file == "" {
		return "", nil
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return "", errors.New("is not a file of up to 1 MiB")
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("cannot be read (%w)", err)
	}
	text, _ := textfile.Decode(content) // what is not text has no certificate in PEM
	var certificates strings.Builder
	count := 0
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if count++; block.Type != "CERTIFICATE" {
			return "", errors.New("holds a " + block.Type)
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return "", fmt.Errorf("has a certificate, number %d, that cannot be read (%w)", count, err)
		}
		certificates.Write(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: block.Bytes}))
	}
	switch {
	case count < strings.Count(text, "-----BEGIN "): // pem.Decode passes over such a block
		return "", errors.New("has a block that is cut short or damaged")
	case count == 0:
		return "", errors.New("holds no certificate")
	}
	return certificates.String(), nil
}

// The link-local addresses of instance metadata, and of the Pod Identity agent.
const metadataAddress, podIdentityAddress = "169.254.169.254", "169.254.170.23"

const podIdentityIPv6Address = "fd00:ec2::23"

// proxySettings take what else is to be reached directly, of which any may be empty.
func (z landingZone) proxySettings(direct ...string) hostproxy.Settings {
	settings := hostproxy.Settings{Certificates: z.Certificates}
	if z.NodeProxy == nil {
		return settings
	}
	settings.URL = strings.TrimSuffix(z.NodeProxy.URL, "/")
	for _, exception := range slices.Concat([]string{"localhost", "127.0.0.1", metadataAddress, ".internal"}, direct, z.NodeProxy.NoProxy) {
		if exception != "" && !slices.Contains(settings.NoProxy, exception) {
			settings.NoProxy = append(settings.NoProxy, exception)
		}
	}
	return settings
}

// clusterExceptions are what a cluster's nodes and pods reach directly. Its API is among them, as the private endpoint is always on.
func clusterExceptions(serviceCidr, apiHost string) []string {
	return []string{podIdentityAddress, ".svc", ".cluster.local", serviceCidr, apiHost}
}

// longestProxySettings leave room for what only Terraform knows.
func (z landingZone) longestProxySettings() hostproxy.Settings {
	return z.proxySettings(append(clusterExceptions(strings.Repeat("s", 18), strings.Repeat("a", 92)), strings.Repeat("v", 18))...)
}

// machineProxy returns the settings for machines in a VPC.
// The cluster is nil for Nomad's, and the VPC for pods that call only AWS and the API.
func (s resourceScope) machineProxy(vpc *Vpc, cluster *Cluster) hostproxy.Settings {
	zone := s.landingZone()
	if zone.NodeProxy == nil {
		return zone.proxySettings()
	}
	var direct []string
	if vpc != nil {
		direct = append(direct, s.proxyVpcCidr(*vpc))
		if vpc.IPv6 {
			direct = append(direct, s.ipv6CidrOf(*vpc))
		}
	}
	if cluster != nil {
		host := strings.TrimPrefix(cluster.Endpoint, "https://")
		if tftext.IsToken(host) {
			host = *cdktf.Fn_Trimprefix(&host, new("https://"))
		}
		direct = append(direct, clusterExceptions(cluster.ServiceCidr, host)...)
		if direct = append(direct, cluster.PodCidr); cluster.IPv6 {
			direct = append(direct, podIdentityIPv6Address)
		}
	}
	return zone.proxySettings(direct...)
}

func (s resourceScope) proxyVpcCidr(vpc Vpc) string {
	if vpc.Cidr != "" {
		return vpc.Cidr
	}
	return *dataawsvpc.NewDataAwsVpc(s.scope, new("unproxied-vpc"),
		&dataawsvpc.DataAwsVpcConfig{Provider: s.provider, Id: &vpc.ID}).CidrBlock()
}

// cniProxyValues send the CNI's calls to EC2 through the proxy: without them no node turns ready.
func (s resourceScope) cniProxyValues(cluster Cluster) Values {
	proxy := s.machineProxy(nil, &cluster)
	if proxy.URL == "" {
		return nil
	}
	return Values{"extraEnv": []Values{
		{"name": "HTTPS_PROXY", "value": proxy.URL}, {"name": "NO_PROXY", "value": strings.Join(proxy.NoProxy, ",")},
	}}
}

func (s resourceScope) ebsProxyValues(cluster Cluster) Values {
	proxy := s.machineProxy(nil, &cluster)
	if proxy.URL == "" {
		return nil
	}
	return Values{"proxy": Values{"http_proxy": proxy.URL, "no_proxy": strings.Join(proxy.NoProxy, ",")}}
}
