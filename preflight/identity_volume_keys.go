package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var volumeKeyRules = []Rule{
	{
		ID: "volume-key-denied", Summary: "A group's disks have a KMS key that Auto Scaling may not use.", check: checkVolumeKeys, scope: ofVolumeKeys,
		Consequence: "Each instance ends at launch with Client.InternalError, and the group fails.",
		Remedy:      "In the key's policy, let the role AWSServiceRoleForAutoScaling use the key and create grants.",
	},
}

func eachVolumeKey(p *platform, visit func(f *fleet, key *block)) {
	for _, f := range p.Fleets {
		for _, disk := range f.Template.Get("block_device_mappings").Items() {
			if id := disk.Get("ebs", "kms_key_id"); id.Text() != "" {
				visit(f, f.Link(id, "aws_kms_key"))
			}
		}
	}
}

func ofVolumeKeys(s *subject, see seer) {
	eachVolumeKey(s.platform, func(f *fleet, key *block) { see(f.Block, doubtIf(key == nil, "the key of its disks is not made here")) })
}

func checkVolumeKeys(p *platform, report reporter) {
	eachVolumeKey(p, func(f *fleet, key *block) {
		if key == nil {
			return
		}
		grants, allGrants := key.Attached("aws_kms_grant", "key_id")
		policies, allPolicies := key.Attached("aws_kms_key_policy", "key_id")
		if len(grants) == 0 && allGrants && allPolicies && !slices.ContainsFunc(append(policies, key), mayAdmitAutoScaling) {
			report(f.Block, "the policy of %s does not name the role of Auto Scaling", key)
		}
	})
}

func mayAdmitAutoScaling(holder *block) bool {
	return slices.ContainsFunc(topology.Allowing(holder.Get("policy")), func(statement value) bool {
		principal := statement.Get("Principal")
		return principal.Is("*") || slices.ContainsFunc(principal.Get("AWS").Items(), func(arn value) bool {
			source, _ := arn.Ref()
			return arn.Is("*") || strings.Contains(arn.Text(), "AWSServiceRoleForAutoScaling") || arn.HasUnevaluated() ||
				source != nil && (source.Type == "aws_iam_service_linked_role" || strings.HasPrefix(source.Type, "data.aws_iam_role"))
		})
	})
}
