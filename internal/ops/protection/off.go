package protection

import "github.com/drydock/drydock/config"

// SwitchOff does what `protect: false` at the top and in every section would.
func SwitchOff(p *config.Platform) {
	p.Protect = new(false)
	if p.Cluster != nil {
		p.Cluster.Protect = nil
	}
	if p.Nomad != nil && p.Nomad.Efs != nil {
		p.Nomad.Efs.Protect = nil
	}
	for name, module := range p.Modules {
		module.Protect = nil
		p.Modules[name] = module
	}
	for name, fileSystem := range p.LustreFileSystems {
		fileSystem.Protect = nil
		p.LustreFileSystems[name] = fileSystem
	}
	if p.Nomad != nil && p.Nomad.Backups != nil {
		p.Nomad.Backups.Protect = nil
	}
	if p.Efs != nil {
		p.Efs.Protect = nil
	}
	if p.Lustre != nil {
		p.Lustre.Protect = nil
	}
}
