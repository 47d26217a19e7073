package standin

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/drydock/drydock/internal/catalog/upstream"
)

func init() {
	answers["data.aws_partition"] = func(r *Record) facts {
		partition := cty.StringVal(r.partition())
		return facts{"id": partition, "partition": partition, "dns_suffix": cty.StringVal(r.dnsSuffix())}
	}
	answers["data.aws_region"] = func(r *Record) facts {
		region := cty.StringVal(cmp.Or(text(r.config, "name"), r.region()))
		return facts{"id": region, "name": region, "region": region}
	}
	answers["data.aws_service_principal"] = func(r *Record) facts {
		return facts{"name": cty.StringVal(text(r.config, "service_name") + ".amazonaws.com")}
	}
	answers["data.aws_availability_zones"] = answerZones
}

func (r *Record) partition() string {
	partition, _ := upstream.PartitionOf(r.region())
	return cmp.Or(partition, "aws")
}

func (r *Record) dnsSuffix() string {
	if r.partition() == "aws-cn" {
		return "amazonaws.com.cn"
	}
	return "amazonaws.com"
}

// zoneLetters lists the regions whose zones, as a new account sees them, are not a, b and c.
var zoneLetters = map[string]string{
	"us-east-1": "abcdef", "us-west-1": "ac", "us-west-2": "abcd", "ap-northeast-1": "acd", "ap-northeast-2": "abcd", "ca-central-1": "abd", "cn-north-1": "abd",
}

func answerZones(r *Record) facts {
	var names []cty.Value
	for _, letter := range cmp.Or(zoneLetters[r.region()], "abc") {
		if name := r.region() + string(letter); !slices.Contains(texts(r.config, "exclude_names"), name) {
			names = append(names, cty.StringVal(name))
		}
	}
	return facts{"names": cty.TupleVal(names)}
}
