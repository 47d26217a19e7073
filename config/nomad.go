package config

import (
	"reflect"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/iamtext"
)

// Nomad is the `nomad` section.
type Nomad struct {
	constructs.NomadClusterOptions `yaml:",inline"`
	// Efs is a file system whose folders are the cluster's CSI volumes. Default: none.
	Efs *constructs.NomadEfsOptions `yaml:"efs"`
	// Backups are snapshots of the servers' state, in a bucket with a stack of its own. Default: none.
	Backups *constructs.NomadBackupsOptions `yaml:"backups"`
	// Existing gives Efs to the clients of a cluster that you have, and creates no cluster.
	Existing *constructs.EfsClients `yaml:"existing"`
}

// nomadStorage returns the file system as far as it is known before a deploy, with no ids, or nil if there is none.
func (p *Platform) nomadStorage() *constructs.EfsVolumes {
	efs := p.Nomad.Efs
	if efs == nil {
		return nil
	}
	storage := &constructs.EfsVolumes{PluginImage: efs.PluginImage, PluginMemoryMiB: efs.PluginMemoryMiB, AccessPointIDs: map[string]string{}}
	for id := range efs.Volumes {
		storage.AccessPointIDs[id] = ""
	}
	if storage.Zones = p.Nomad.ClientZones(); len(storage.Zones) == 0 {
		storage.Zones = p.Nomad.WithDefaults(p.Network.vpc(), nil).Clients.Zones
	}
	if efs.Zone != "" {
		storage.Zones = []string{efs.Zone}
	}
	return storage
}

func (r *resolution) resolveNomadBackups() {
	if nomad := r.options.Nomad; r.RunsNomad && nomad.Backups != nil {
		r.NomadBackups = new(*nomad.Backups)
		r.NomadBackups.Protect = r.options.protection("nomad.backups", nomad.Backups.Protect)
	}
}

func (p *Platform) checkNomad(faults *fault.List) {
	nomad, vpc := p.Nomad, p.Network.vpc()
	if nomad == nil {
		return
	}
	if len(vpc.PrivateSubnets) == 0 && len(vpc.PublicSubnets) > 0 {
		faults.Add(fault.At("nomad"), "", "needs private subnets, and the network has none", "list them in network.existing.privateSubnets")
		return
	}
	if nomad.Efs != nil {
		faults.Nest(fault.At("nomad", "efs"), nomad.Efs.Validate(vpc))
	}
	if nomad.Existing == nil {
		faults.Nest(fault.At("nomad"), nomad.Validate(vpc, p.nomadStorage()))
		if nomad.Backups != nil {
			faults.Nest(fault.At("nomad", "backups"), nomad.Backups.Validate())
			faults.Nest(fault.At("nomad"), nomad.ValidateBackups())
		}
		if nomad.Ingress != nil {
			if certificate, _ := iamtext.ParseArn(nomad.Ingress.CertificateArn); certificate.Region != "" && certificate.Region != p.Region {
				faults.Add(fault.At("nomad", "ingress", "certificateArn"), nomad.Ingress.CertificateArn, "is not in the load balancer's region", "use a certificate in "+p.Region)
			}
		}
		if p.Network.Nat == constructs.NatNone {
			faults.Add(fault.At("network", "nat"), string(p.Network.Nat), "leaves Nomad's machines no way to download Nomad and images", "use single or perZone")
		}
		return
	}
	path := fault.At("nomad", "existing")
	faults.Nest(path, nomad.Existing.Validate())
	if nomad.Efs == nil {
		faults.Add(path, "", "has no file system to be given", "add nomad.efs")
	}
	if p.Network.Existing == nil {
		faults.Add(path, "", "names clients that cannot be in a VPC which is yet to be created", "give their VPC in network.existing")
	}
	if !reflect.ValueOf(nomad.NomadClusterOptions).IsZero() || nomad.Backups != nil {
		faults.Add(path, "", "creates no cluster, so the options of one would be ignored", "keep only existing and efs in this section")
	}
}
