package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

const cniAddon = "vpc-cni"

// checkCniVersion refuses to move the VPC CNI by more than the one minor version that AWS supports.
func (v *review) checkCniVersion(ctx context.Context) error {
	for _, r := range v.State.Of("aws_eks_addon") {
		if r.Text("addon_name") != cniAddon || v.block(r) == nil {
			continue
		}
		wanted, err := v.wantedCni(ctx, v.block(r).Get("addon_version"))
		if err != nil {
			return err
		}
		if len(minorsBetween(r.Text("addon_version"), wanted)) == 0 {
			continue
		}
		running, err := v.platform.account.AddonVersion(ctx, r.Text("cluster_name"), cniAddon) // which may have been stepped by hand
		if err != nil {
			return err
		}
		if steps := minorsBetween(running, wanted); len(steps) > 0 {
			v.refuse(r.Address(), fmt.Sprintf("the VPC CNI runs %s, and moves by one minor version at a time, not to %s", running, wanted),
				fmt.Sprintf("First set its version (addons.vpcCni.version) to a release of %s and deploy, each in turn; "+
					"`aws eks describe-addon-versions --addon-name vpc-cni` lists them. Then go on.", strings.Join(steps, ", then ")))
		}
	}
	return nil
}

// wantedCni returns the version that a deploy asks for: the given one, the pinned one, or what EKS offers if the pin is renewed.
func (v *review) wantedCni(ctx context.Context, version tfmodel.Value) (string, error) {
	if version.Known() {
		return version.Text(), nil
	}
	lookup, _ := version.Ref()
	if lookup == nil || lookup.Type != "data.aws_eks_addon_version" || !lookup.Get("kubernetes_version").Known() {
		return "", nil
	}
	for _, r := range v.State.Of("terraform_data") {
		held := tfstate.Decode[struct {
			Input    struct{ Value string }
			Triggers struct{ Value []string } `json:"triggers_replace"`
		}](r)
		pin := v.block(r)
		if pin.Get("input").Text() == version.Text() && slices.EqualFunc(pin.Get("triggers_replace").Items(), held.Triggers.Value,
			func(wanted tfmodel.Value, was string) bool { return !wanted.Known() || wanted.Text() == was }) {
			return held.Input.Value, nil
		}
	}
	return v.platform.account.OfferedAddonVersion(ctx, cniAddon, lookup.Get("kubernetes_version").Text(),
		lookup.Get("most_recent").Is("true"))
}

// minorsBetween lists, in order, the minor versions that a move would skip.
func minorsBetween(from, to string) (skipped []string) {
	now, nowKnown := eksfacts.ParseAddonVersion(from)
	next, nextKnown := eksfacts.ParseAddonVersion(to)
	if !nowKnown || !nextKnown || now.Major != next.Major {
		return nil
	}
	const most = 50 // a mistyped version may be any number
	low, high := min(now.Minor, next.Minor), max(now.Minor, next.Minor)
	for minor := low + 1; minor < min(high, low+most); minor++ {
		skipped = append(skipped, fmt.Sprintf("v%d.%d", now.Major, minor))
	}
	if next.Minor < now.Minor {
		slices.Reverse(skipped)
	}
	return skipped
}
