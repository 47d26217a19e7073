package guard

import (
	"context"
	"fmt"
	"slices"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

const helmRelease = "helm_release"

func deployedRelease(r tfstate.Resource) string { return r.Text("namespace") + "/" + r.Text("name") }

func wantedRelease(b *tfmodel.Block) string {
	return b.Get("namespace").Text() + "/" + b.Get("name").Text()
}

// uninstalled returns the releases that have left the stack, or that get another name or namespace.
func (s *Stack) uninstalled() []tfstate.Resource {
	return slices.DeleteFunc(s.State.Of(helmRelease), func(r tfstate.Resource) bool { return !s.deletes(r) && !s.changes(r, "name", "namespace") })
}

// checkReleases refuses to uninstall a release that has claims. Even where they stay, its successor would start empty.
func (v *review) checkReleases(ctx context.Context) error {
	releases := v.uninstalled()
	if len(releases) == 0 {
		return nil
	}
	claims, err := ask(ctx, v.platform, Cluster.Claims)
	for _, r := range releases {
		held := slices.DeleteFunc(slices.Clone(claims), func(claim Claim) bool { return claim.Release != deployedRelease(r) })
		if len(held) > 0 {
			v.lose(loss{
				resource: r, kind: "claims of " + deployedRelease(r), problem: fmt.Sprintf("would uninstall the release %s, which has data in %s", deployedRelease(r), some(held)),
				instead: fmt.Sprintf("leave it in the namespace %s, and give a renamed entry `renamedFrom: %s`", r.Text("namespace"), r.Text("name")),
			})
		}
	}
	return err
}

// checkDefinitions refuses to uninstall a release whose CustomResourceDefinitions would take other people's objects along.
func (v *review) checkDefinitions(ctx context.Context) error {
	for _, r := range v.uninstalled() {
		release := deployedRelease(r)
		made, err := ask(ctx, v.platform, func(cluster Cluster, ctx context.Context) ([]Object, error) {
			return cluster.CustomResources(ctx, release)
		})
		if err != nil {
			return err
		}
		if made = slices.DeleteFunc(made, v.takesAway); len(made) > 0 {
			v.lose(loss{
				resource: r, kind: "custom resources of " + release, instead: "put it back, or give a renamed entry `renamedFrom`",
				problem: fmt.Sprintf("would uninstall the release %s, and with its definitions delete %s", release, some(made)),
			})
		}
	}
	return nil
}

// checkMoves refuses to let a release go to another stack that would not know it.
func (v *review) checkMoves(context.Context) error {
	for _, r := range v.State.Of(helmRelease) {
		if v.Wanted.Forgets(r.Address()) && !v.platform.wants(deployedRelease(r)) {
			v.refuse(r.Address(), "would move to another stack and to another namespace at once, which leaves the old release running",
				"Change `after` and deploy, then change the namespace.")
		}
	}
	return nil
}

func (p *Platform) wants(release string) bool {
	return slices.ContainsFunc(p.Stacks, func(s *Stack) bool {
		return slices.ContainsFunc(s.wanted(helmRelease), func(b *tfmodel.Block) bool { return wantedRelease(b) == release })
	})
}

// moving returns the releases that one stack holds, or has just let go, and that another wants.
func (p *Platform) moving() (releases []string) {
	var ours []string
	for _, s := range p.Stacks {
		ours = append(ours, s.verdict().Moving...)
		for _, r := range s.State.Of(helmRelease) {
			if s.Wanted != nil && s.Wanted.Forgets(r.Address()) {
				ours = append(ours, deployedRelease(r))
			}
		}
	}
	for _, s := range p.Stacks {
		for _, b := range s.wanted(helmRelease) {
			if !s.State.Has(b.Address()) && slices.Contains(ours, wantedRelease(b)) {
				releases = append(releases, wantedRelease(b))
			}
		}
	}
	return releases
}

// drivers maps the add-ons and releases of AWS's CSI drivers to the drivers' names.
var drivers = map[string]string{
	"aws-ebs-csi-driver": "ebs.csi.aws.com", "aws-efs-csi-driver": "efs.csi.aws.com", "aws-fsx-csi-driver": "fsx.csi.aws.com",
	"aws-mountpoint-s3-csi-driver": "s3.csi.aws.com",
}

// checkDrivers refuses to remove the driver of claims that stay.
func (v *review) checkDrivers(ctx context.Context) error {
	for _, r := range v.deleted("aws_eks_addon", helmRelease) {
		driver := drivers[r.Text("addon_name")+r.Text("name")]
		if driver == "" {
			continue
		}
		claims, err := ask(ctx, v.platform, Cluster.Claims)
		if err != nil {
			return err
		}
		stranded := slices.DeleteFunc(claims, func(claim Claim) bool { return claim.Driver != driver || v.takesAway(claim.Object) })
		if len(stranded) > 0 {
			v.lose(loss{resource: r, kind: "driver of claims", problem: "would remove the driver that mounts " + some(stranded), instead: "put it back"})
		}
	}
	return nil
}

// takesAway reports whether an object goes with a release or a resource of the stack, which is judged by itself.
func (s *Stack) takesAway(o Object) bool {
	if slices.ContainsFunc(s.uninstalled(), func(r tfstate.Resource) bool { return deployedRelease(r) == o.Release }) || s.dropsFromManifests(o) {
		return true
	}
	types := map[string]string{
		"ServiceAccount": "kubernetes_service_account_v1", "PersistentVolumeClaim": "kubernetes_persistent_volume_claim_v1", "Pod": "kubernetes_pod_v1",
	}
	return slices.ContainsFunc(s.State.Of(types[o.Kind]), func(r tfstate.Resource) bool {
		namespace := s.block(r).Get("metadata", "namespace")
		return r.Text("id") == o.Namespace+"/"+o.Name && (s.deletes(r) || namespace.Known() && !namespace.Is(o.Namespace))
	})
}
