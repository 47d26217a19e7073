package doctor

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/eksaddon"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/platform"
)

// checkAddons asks EKS what preflight can only look up in dated tables.
func (a account) checkAddons(ctx context.Context) {
	resolved := a.platform.Resolve()
	for _, addon := range resolved.AddOns {
		if resolved.Cluster == nil || addon.EksName == "" || !addon.Named && !addon.Tuned {
			continue
		}
		subject := addon.Path.String()
		if version, offered := a.addonVersion(ctx, subject, addon, resolved.Cluster.Version); offered && a.addonTakesValues(ctx, subject, addon, version) {
			a.Say(Fine, subject, "EKS offers %s %s for Kubernetes %s, and it takes the values", addon.EksName, version, resolved.Cluster.Version)
		}
	}
}

// addonVersion returns the version that a first deploy would get.
func (a account) addonVersion(ctx context.Context, subject string, addon platform.AddOn, kubernetes string) (string, bool) {
	var offered []string
	var usual string
	for pages := eks.NewDescribeAddonVersionsPaginator(a.EKS, &eks.DescribeAddonVersionsInput{AddonName: &addon.EksName, KubernetesVersion: &kubernetes}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if a.unread(subject, "eks:DescribeAddonVersions", err) {
			return "", false
		}
		for _, described := range page.Addons {
			for _, version := range described.AddonVersions {
				offered = append(offered, aws.ToString(version.AddonVersion))
				for _, compatibility := range version.Compatibilities {
					if compatibility.DefaultVersion && aws.ToString(compatibility.ClusterVersion) == kubernetes {
						usual = aws.ToString(version.AddonVersion)
					}
				}
			}
		}
	}
	switch wanted := addon.Tuning.Version; {
	case len(offered) == 0:
		a.Say(Failed, subject, "EKS offers no %s for Kubernetes %s in this region; check its name, or install it as a chart", addon.EksName, kubernetes)
	case wanted == constructs.LatestVersion:
		return offered[0], true
	case wanted != "" && !slices.Contains(offered, wanted):
		a.Say(Failed, subject, "EKS does not offer %s for Kubernetes %s; remove `version` to get %s", wanted, kubernetes, cmp.Or(usual, offered[0]))
	default:
		return cmp.Or(wanted, usual, offered[0]), true
	}
	return "", false
}

func (a account) addonTakesValues(ctx context.Context, subject string, addon platform.AddOn, version string) bool {
	if len(addon.Tuning.Values) == 0 {
		return true
	}
	described, err := a.EKS.DescribeAddonConfiguration(ctx, &eks.DescribeAddonConfigurationInput{AddonName: &addon.EksName, AddonVersion: &version})
	if a.unread(subject, "eks:DescribeAddonConfiguration", err) {
		return false
	}
	schema, err := shape.FromJSONSchema([]byte(aws.ToString(described.ConfigurationSchema)))
	if err != nil {
		a.Say(Doubt, subject, "EKS gives no schema for %s, so it may take no values", version)
		return false
	}
	var faults fault.List
	faults.Nest(fault.At("values"), eksaddon.Refusals(schema, shape.Plain(addon.Tuning.Values)))
	for _, f := range faults {
		status := Failed
		if f.Warning {
			status = Doubt
		}
		problem, remedy := f.Sentences()
		a.Say(status, subject, "%s: %s, for %s; %s", f.Path, problem, version, remedy)
	}
	return len(faults) == 0
}
