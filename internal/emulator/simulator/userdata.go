package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	core "k8s.io/api/core/v1"
)

// readUserData understands AL2023's NodeConfig, bare or in MIME, the flags in Amazon Linux 2's script, and Bottlerocket's TOML.
func readUserData(text string) (kubelet, error) {
	k := kubelet{labels: map[string]string{}}
	if strings.Contains(text, "/etc/eks/bootstrap.sh") {
		k.bootstrapScript = text
		k.readFlags(kubeletFlag.FindAllString(text, -1))
	}
	var err error
	switch {
	case strings.TrimSpace(text) == "":
	case strings.HasPrefix(text, "MIME-Version:"), strings.HasPrefix(text, "Content-Type:"):
		k.format, err = multiPart, k.readMIME(text)
	case strings.HasPrefix(text, "<powershell>"):
		k.format = powerShell
	case strings.HasPrefix(text, "#!"), strings.HasPrefix(text, "#cloud-config"):
		k.format = script
	case strings.Contains(text, "NodeConfig"):
		k.format, err = bareNodeConfig, k.readNodeConfig(strings.NewReader(text))
	default:
		k.format, err = bottlerocketTOML, k.readBottlerocket(text)
	}
	if err != nil {
		return k, fmt.Errorf("the user data cannot be read: %w", err)
	}
	return k, nil
}

func (k *kubelet) readMIME(text string) error {
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return err
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return err
	}
	parts := multipart.NewReader(message.Body, parameters["boundary"])
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && strings.HasPrefix(part.Header.Get("Content-Type"), "application/node.eks.aws") {
			err = k.readNodeConfig(part)
		}
		if err != nil {
			return err
		}
	}
}

func (k *kubelet) readNodeConfig(r io.Reader) error {
	var config struct {
		Spec struct {
			Cluster struct {
				Name, CIDR string
				Endpoint   string `yaml:"apiServerEndpoint"`
				Authority  string `yaml:"certificateAuthority"`
			}
			Kubelet struct {
				Flags  []string
				Config struct {
					MaxPods int `yaml:"maxPods"`
				}
			}
		}
	}
	if err := yaml.NewDecoder(r).Decode(&config); err != nil {
		return err
	}
	// Parts merge, and the last wins.
	given, old := config.Spec.Cluster, k.target
	k.target = target{cmp.Or(given.Name, old.name), cmp.Or(given.Endpoint, old.endpoint), cmp.Or(given.Authority, old.authority), cmp.Or(given.CIDR, old.serviceCIDR)}
	k.maxPods = cmp.Or(config.Spec.Kubelet.Config.MaxPods, k.maxPods)
	k.readFlags(config.Spec.Kubelet.Flags)
	return nil
}

// kubeletFlag finds those in a script that hold no variable.
var kubeletFlag = regexp.MustCompile(`--(node-labels|register-with-taints|max-pods)=[\w./=:,-]+[\s'"]`)

func (k *kubelet) readFlags(flags []string) {
	for _, flag := range flags {
		name, list, _ := strings.Cut(strings.TrimRight(flag, " \n\t'\""), "=")
		for item := range strings.SplitSeq(list, ",") {
			switch name {
			case "--node-labels":
				key, value, _ := strings.Cut(item, "=")
				k.labels[key] = value
			case "--max-pods":
				k.maxPods, _ = strconv.Atoi(item) // 0 leaves it to the instance type
			case "--register-with-taints":
				k.addTaint(parseTaint(item))
			}
		}
	}
}

// parseTaint reads key=value:Effect, where the value is optional.
func parseTaint(text string) core.Taint {
	pair, effect, _ := strings.Cut(text, ":")
	key, value, _ := strings.Cut(pair, "=")
	return core.Taint{Key: key, Value: value, Effect: core.TaintEffect(effect)}
}

func (k *kubelet) readBottlerocket(text string) error {
	var config struct {
		Settings struct {
			Kubernetes struct {
				Name      string            `toml:"cluster-name"`
				Endpoint  string            `toml:"api-server"`
				Authority string            `toml:"cluster-certificate"`
				MaxPods   int               `toml:"max-pods"`
				Labels    map[string]string `toml:"node-labels"`
				// DNS is an address or a list of them.
				DNS any `toml:"cluster-dns-ip"`
				// A key takes one "value:Effect" or a list of them.
				Taints map[string]any `toml:"node-taints"`
			}
		}
	}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		return err
	}
	settings := config.Settings.Kubernetes
	k.target, k.maxPods = target{name: settings.Name, endpoint: settings.Endpoint, authority: settings.Authority}, settings.MaxPods
	if settings.DNS != nil {
		k.dnsAddress = strings.Trim(fmt.Sprint(settings.DNS), "[]")
	}
	maps.Copy(k.labels, settings.Labels)
	for _, key := range slices.Sorted(maps.Keys(settings.Taints)) {
		list, isList := settings.Taints[key].([]any)
		if !isList {
			list = []any{settings.Taints[key]}
		}
		for _, item := range list {
			k.addTaint(parseTaint(fmt.Sprintf("%s=%v", key, item)))
		}
	}
	return nil
}
