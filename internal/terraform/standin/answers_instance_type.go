package standin

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/drydock/drydock/internal/catalog/instances"
)

func init() { answers["data.aws_ec2_instance_type"] = answerInstanceType }

func answerInstanceType(r *Record) facts {
	known, listed := instances.Lookup(text(r.config, "instance_type"))
	if !listed {
		return facts{"maximum_network_cards": cty.NumberIntVal(1)} // code makes an interface for each
	}
	return facts{
		"supported_architectures":              cty.ListVal([]cty.Value{cty.StringVal(known.Architecture)}),
		"default_vcpus":                        cty.NumberIntVal(int64(known.VCPUs)),
		"memory_size":                          cty.NumberIntVal(int64(known.MemoryMiB)),
		"efa_supported":                        cty.BoolVal(known.EFAInterfaces > 0),
		"efa_maximum_interfaces":               cty.NumberIntVal(int64(known.EFAInterfaces)),
		"maximum_network_cards":                cty.NumberIntVal(int64(known.NetworkCards)),
		"maximum_ipv4_addresses_per_interface": cty.NumberIntVal(int64(known.AddressesPerInterface)),
	}
}
