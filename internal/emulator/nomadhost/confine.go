package nomadhost

import (
	"fmt"
	"os"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

const confinementFile = "confinement.hcl"

// An agent dials Consul, Docker and four clouds' metadata unless it is told otherwise.
const confinement = `disable_update_check = true
bind_addr = %[1]q
addresses {
  http = %[1]q
}
consul {
  address          = %[2]q
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}
client {
  network_interface = "lo"
  meta {
    rehearsal_address = %[1]q
  }
  cpu_total_compute = 16000
  memory_total_mb   = 32768
  # The disk is this computer's, and may be nearly full.
  gc_disk_usage_threshold  = 100
  gc_inode_usage_threshold = 100
  options = {
    "driver.allowlist"      = "docker"
    "fingerprint.allowlist" = "arch,cpu,host,memory,network,nomad,signal,storage"
    "fingerprint.denylist"  = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
  }
}
`

// confine writes the configuration that is read after the rendered one, and keeps the agent on loopback.
func (m *Machine) confine() error {
	text, err := m.ReadFile("etc/nomad.d/nomad.hcl")
	if err != nil {
		return err
	}
	rendered, diagnostics := hclwrite.ParseConfig(text, "nomad.hcl", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return diagnostics
	}
	// Nomad does not merge a plugin's settings, so the rendered ones are copied.
	docker := child(rendered.Body(), "plugin", "docker")
	settings := child(docker.Body(), "config").Body()
	settings.SetAttributeValue("endpoint", cty.StringVal("unix://"+m.path("docker.sock")))
	settings.SetAttributeValue("disable_log_collection", cty.True)

	text = fmt.Appendf(nil, confinement, m.Address, "unix://"+m.path("no-consul.sock"))
	return os.WriteFile(m.path(confinementFile), append(text, hclwrite.Format(docker.BuildTokens(nil).Bytes())...), 0o644)
}

func child(body *hclwrite.Body, kind string, labels ...string) *hclwrite.Block {
	if block := body.FirstMatchingBlock(kind, labels); block != nil {
		return block
	}
	return body.AppendNewBlock(kind, labels)
}
