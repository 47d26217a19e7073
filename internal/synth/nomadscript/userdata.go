package nomadscript

import (
	_ "embed"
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
	//go:embed client.sh
	clientScript string
)

// Machine is what servers and clients alike need to boot.
type Machine struct {
	Region, ClusterID string
	// Version and SHA256 pin Nomad's archive for Architecture, which is amd64 or arm64.
	Version, Architecture, SHA256 string
	ClientsSecret                 string
	Proxy                         hostproxy.Settings
}

// withProxy puts the proxy before the boot, which downloads at once. Later steps have its environment from systemd.
func (m Machine) withProxy() string {
	if m.Proxy.IsZero() {
		return bootScript
	}
	return "if (($# == 0)); then\n" + m.Proxy.Trust() + m.Proxy.Export() + hostproxy.Restart("amazon-ssm-agent") + "fi\n" +
		strings.TrimPrefix(bootScript, shebang)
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
	return assemble(settings, apiScript, serverScript, m.withProxy())
}

// Client returns a client's user data. With csi, Docker allows what a CSI plugin needs.
func (m Machine) Client(csi bool) string {
	settings := m.settings()
	settings["CSI"] = strconv.FormatBool(csi)
	return assemble(settings, clientScript, m.withProxy())
}
