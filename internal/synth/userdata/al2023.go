package userdata

import (
	_ "embed"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/internal/synth/hostproxy"
	"github.com/drydock/drydock/internal/synth/tftext"
	"github.com/drydock/drydock/internal/synth/yamltext"
)

//go:embed drain.sh
var drainScript string

// Comments stay out of user data, where they take room and where rewording one would replace every node.
var commentLine = regexp.MustCompile(`(?m)^ *#.*\n`)

const (
	nodeConfigType = "application/node.eks.aws"
	scriptType     = "text/x-shellscript"
)

type nodeConfig struct {
	APIVersion string `json:"apiVersion" yaml:"apiVersion"`
	Kind       string `json:"kind"`
	Spec       struct {
		Cluster map[string]string `json:"cluster,omitempty"`
		Kubelet struct {
			Flags  []string       `json:"flags,omitempty"`
			Config map[string]int `json:"config,omitempty"`
		} `json:"kubelet,omitzero"`
		Instance struct {
			Environment map[string]map[string]string `json:"environment,omitempty"`
		} `json:"instance,omitzero"`
	} `json:"spec" yaml:"-"`
}

type part struct{ mediaType, body string }

// AL2023 returns a MIME document for nodeadm and cloud-init, or "" if there is nothing to say.
func AL2023(node Node) (string, *Problem) {
	var parts []part
	if node.Join != nil || node.MaxPods > 0 || !node.Proxy.IsZero() {
		parts = append(parts, part{nodeConfigType, ownNodeConfig(node)})
	}
	if !node.Proxy.IsZero() {
		parts = append(parts, part{
			scriptType, "#!/bin/bash\nset -e\n" + node.Proxy.Trust() + hostproxy.Restart("containerd", "amazon-ssm-agent"),
		})
	}
	if node.DrainsItself {
		shebang, rest, _ := strings.Cut(drainScript, "\n")
		// Neither a cluster's name nor its address can hold a quote.
		settings := "\nCLUSTER_NAME='" + node.Join.ClusterName + "'\nAPI_SERVER='" + node.Join.Endpoint + "'\n"
		parts = append(parts, part{scriptType, shebang + settings + commentLine.ReplaceAllString(rest, "")})
	}
	if node.Extra != "" {
		mediaType, problem := classify(node.Extra)
		if problem != nil {
			return "", problem
		}
		extra := part{mediaType, node.Extra}
		if extra.needsEncoding() && tftext.IsToken(extra.body) {
			// Encoding would hide the token from cdktf.
			return "", &Problem{"holds both a token and characters that cloud-init would alter", "keep it to printable ASCII, with LF line ends"}
		}
		parts = append(parts, extra) // last, so that it wins a merge
	}
	return multipart(parts), nil
}

func ownNodeConfig(node Node) string {
	config := nodeConfig{APIVersion: "node.eks.aws/v1alpha1", Kind: "NodeConfig"}
	kubelet := &config.Spec.Kubelet
	if node.MaxPods > 0 {
		kubelet.Config = map[string]int{"maxPods": node.MaxPods}
	}
	if !node.Proxy.IsZero() { // a script would be too late: nodeadm calls EC2 before cloud-init runs any
		config.Spec.Instance.Environment = map[string]map[string]string{"default": node.Proxy.Environment()}
	}
	if join := node.Join; join != nil {
		config.Spec.Cluster = map[string]string{
			"name": join.ClusterName, "apiServerEndpoint": join.Endpoint,
			"certificateAuthority": join.CertificateAuthority, "cidr": join.ServiceCidr,
		}
		var labels, taints []string
		for _, key := range slices.Sorted(maps.Keys(join.Labels)) {
			labels = append(labels, key+"="+join.Labels[key])
		}
		for _, taint := range join.Taints {
			taints = append(taints, taint.String())
		}
		if len(labels) > 0 {
			kubelet.Flags = append(kubelet.Flags, "--node-labels="+strings.Join(labels, ","))
		}
		if len(taints) > 0 {
			kubelet.Flags = append(kubelet.Flags, "--register-with-taints="+strings.Join(taints, ","))
		}
	}
	return yamltext.Must(config)
}

var (
	callsBootstrap = regexp.MustCompile(`(?m)^[^#\n]*/etc/eks/bootstrap\.sh`)
	isCloudConfig  = regexp.MustCompile(`^#cloud-config\s`) // #cloud-config-archive is another format
)

func classify(extra string) (string, *Problem) {
	var config nodeConfig
	switch {
	case callsBootstrap.MatchString(extra):
		return "", &Problem{"calls /etc/eks/bootstrap.sh, which AL2023 does not have", "remove the call; nodes join without it"}
	case strings.HasPrefix(extra, "#!"):
		return scriptType, nil
	case isCloudConfig.MatchString(extra):
		return "text/cloud-config", nil
	case yaml.Unmarshal([]byte(extra), &config) == nil && config.Kind == "NodeConfig" && strings.HasPrefix(config.APIVersion, "node.eks.aws/"):
		return nodeConfigType, nil
	default:
		return "", &Problem{"is not a script, a cloud-config or a NodeConfig", "start a script with a line such as #!/bin/bash"}
	}
}

// multipart is written by hand because mime/multipart ends lines with CRLF,
// and AWS documents the LF form for the user data that EKS merges.
func multipart(parts []part) string {
	if len(parts) == 0 {
		return ""
	}
	boundary := "DRYDOCK"
	for n := 1; slices.ContainsFunc(parts, func(p part) bool { return strings.Contains(p.body, "--"+boundary) }); n++ {
		boundary = "DRYDOCK" + strconv.Itoa(n)
	}
	var document strings.Builder
	document.WriteString("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"" + boundary + "\"\n")
	for _, p := range parts {
		document.WriteString("\n--" + boundary + "\nContent-Type: " + p.mediaType + "\n")
		if p.needsEncoding() {
			document.WriteString("Content-Transfer-Encoding: base64\n\n")
			for line := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString([]byte(p.body))), 76) {
				document.WriteString(string(line) + "\n")
			}
		} else {
			document.WriteString("\n" + p.body)
		}
	}
	return document.String() + "\n--" + boundary + "--\n"
}

// needsEncoding finds text that cloud-init's MIME parser would alter.
func (p part) needsEncoding() bool {
	return p.mediaType != nodeConfigType &&
		strings.ContainsFunc(p.body, func(r rune) bool { return r > unicode.MaxASCII || r < ' ' && r != '\n' && r != '\t' })
}
