package nomadscript

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/synth/hostproxy"
)

// ServerTag marks a cluster's servers, and no other machine, with the cluster's id.
const ServerTag = "drydock:nomad-server"

// The lifecycle hooks that boot.sh completes.
const (
	JoinHook  = "join"
	LeaveHook = "leave"
)

var (
	//go:embed boot.sh
	bootScript string
	//go:embed server.sh
	serverScript string
)

// Machine is what servers and clients alike need to boot.
type Machine struct {
	Region, ClusterID string
	// Version and SHA256 pin Nomad's archive for Architecture, which is amd64 or arm64.
	Version, Architecture, SHA256 string
	ClientsSecret                 string
	Proxy                         hostproxy.Settings
}

// boot returns the boot script, after those that go first. The proxy precedes them all, since they download at once.
// Later steps have its environment from systemd.
func (m Machine) boot(first ...string) []string {
	scripts := append(slices.Clip(first), bootScript)
	if !m.Proxy.IsZero() {
		scripts[0] = "if (($# == 0)); then\n" + m.Proxy.Trust() + m.Proxy.Export() + hostproxy.Restart("amazon-ssm-agent") + "fi\n" +
			strings.TrimPrefix(scripts[0], shebang)
	}
	return scripts
}

func (m Machine) settings() map[string]string {
	return map[string]string{
		"AWS_REGION":     m.Region,
		"SERVER_TAG":     ServerTag,
		"CLUSTER_ID":     m.ClusterID,
		"NOMAD_URL":      "https://releases.hashicorp.com/nomad/" + m.Version + "/nomad_" + m.Version + "_linux_" + m.Architecture + ".zip",
		"NOMAD_SHA256":   m.SHA256,
		"CLIENTS_SECRET": m.ClientsSecret,
	}
}

// Server returns the user data of one of count servers. Secrets are named by their ARNs.
func (m Machine) Server(count int, serversSecret, operatorSecret string) string {
	settings := m.settings()
	settings["SERVER_COUNT"], settings["SERVERS_SECRET"], settings["OPERATOR_SECRET"] = strconv.Itoa(count), serversSecret, operatorSecret
	return assemble(settings, append([]string{apiScript, serverScript}, m.boot()...)...)
}
