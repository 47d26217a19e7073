package nomadscript

import (
	_ "embed"
	"slices"
	"strconv"
)

var (
	//go:embed client.sh
	clientScript string
	//go:embed bridge.sh
	bridgeScript string
	//go:embed pool.sh
	poolScript string
	//go:embed spot.sh
	spotScript string
)

// DefaultPool is that of a client, or a job, that names none.
const DefaultPool = "default"

// Client is what sets a group of clients apart. What it leaves out adds nothing to their user data.
type Client struct {
	// CSI has Docker allow what a CSI plugin needs.
	CSI bool
	// Pool is empty for the default one.
	Pool string
	// Spot drains a client as soon as EC2 gives notice.
	Spot bool
	// CNI holds the plugins of bridge mode, or is zero for none.
	CNI Archive
	// BridgeSubnet is empty for Nomad's own.
	BridgeSubnet string
}

// Archive is a download with its checksum.
type Archive struct{ URL, SHA256 string }

// CNIPlugins returns their release for amd64 or arm64. The checksums are those that Kubespray lists too.
func CNIPlugins(architecture string) Archive {
	const version = "v1.8.0"
	return Archive{
		URL: "https://github.com/containernetworking/plugins/releases/download/" + version + "/cni-plugins-linux-" + architecture + "-" + version + ".tgz",
		SHA256: map[string]string{
			"amd64": "ab3bda535f9d90766cccc90d3dddb5482003dd744d7f22bcf98186bf8eea8be6",
			"arm64": "57ce466fc3b79db1f19b8f4c63e07a1112306efa53c94fe810a2150dd9e07ddb",
		}[architecture],
	}
}

// agentSettings quotes nothing: a pool and a range have formats that need none.
func (c Client) agentSettings() (hcl string) {
	if c.Pool != "" {
		hcl += `  node_pool = "` + c.Pool + "\"\n"
	}
	if c.BridgeSubnet != "" {
		hcl += `  bridge_network_subnet = "` + c.BridgeSubnet + "\"\n"
	}
	if c.Spot { // whose notice is two minutes
		hcl += "  drain_on_shutdown {\n    deadline = \"90s\"\n  }\n"
	}
	return hcl
}

// Client returns a client's user data.
func (m Machine) Client(c Client) string {
	settings := m.settings()
	settings["CSI"] = strconv.FormatBool(c.CSI)
	var first []string
	if hcl := c.agentSettings(); hcl != "" {
		settings["CLIENT_SETTINGS"], first = hcl, append(first, poolScript)
	}
	if c.CNI != (Archive{}) {
		settings["CNI_URL"], settings["CNI_SHA256"], first = c.CNI.URL, c.CNI.SHA256, append(first, bridgeScript)
	}
	scripts := slices.Concat([]string{clientScript}, m.boot(first...))
	if c.Spot {
		scripts = slices.Insert(scripts, 0, spotScript)
	}
	return assemble(settings, scripts...)
}
