package preflight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/lustre"
)

const linkType = "aws_fsx_data_repository_association"

var lustreFitRules = []Rule{
	{
		ID: "lustre-size", Summary: "FSx offers no such capacity or throughput for the deployment type.", check: checkLustreSizes,
		Consequence: "FSx refuses the file system with a 400.",
		Remedy:      "Use one of the values that the finding names.",
		scope:       ofType(lustreType, "storage_capacity"),
	},
	{
		ID: "lustre-volume-attributes", Summary: "A Lustre volume lacks dnsname or mountname.", check: checkVolumeAttributes,
		Consequence: "Pods cannot mount it: the driver discovers neither.",
		Remedy:      "Set both in volume_attributes, in lower case, from the file system's dns_name and mount_name.",
		scope:       ofLustreVolumes,
	},
	{
		ID: "claim-not-pinned", Summary: "A claim is not pinned to its Lustre volume, and its class can provision.", check: checkClaims,
		Consequence: "The claim gets a second file system, which is empty and billed.",
		Remedy:      "Set volume_name on the claim and claim_ref on the volume, with a class that has no provisioner.",
		scope:       ofLustreVolumes,
	},
	{
		ID: "link-overlap", Summary: "Two links of a file system overlap, or it has more than eight.", check: checkLinkOverlap,
		Consequence: "FSx refuses the later link with a 400.",
		Remedy:      "Give each link a folder and an S3 prefix that hold no other's.",
		scope:       ofType("aws_fsx_data_repository_association", "file_system_path"),
	},
	{
		ID: "link-without-import", Severity: Warning, Summary: "A link does not import the objects that its bucket already holds.", check: checkLinkImport,
		Consequence: "The mount looks empty.",
		Remedy:      "Set batch_import_meta_data_on_create.",
		scope:       ofType("aws_fsx_data_repository_association", "file_system_path"),
	},
}

func checkLustreSizes(p *platform, report reporter) {
	for _, b := range p.Of(lustreType) {
		if b.Get("deployment_type").WhollyUnknown() || b.Get("storage_type").WhollyUnknown() || b.Get("efa_enabled").WhollyUnknown() || !b.Get("backup_id").Absent() {
			continue
		}
		deployment, storage := cmp.Or(b.Get("deployment_type").Text(), "SCRATCH_1"), cmp.Or(b.Get("storage_type").Text(), "SSD")
		kind, offered := lustre.Kinds[deployment][storage]
		given := b.Get("per_unit_storage_throughput")
		throughput, _ := given.Int()
		switch capacity, known := b.Get("storage_capacity").Int(); {
		case !offered:
			if _, knownType := lustre.Kinds[deployment]; knownType {
				report(b, "%s has no %s storage", deployment, storage)
			}
		case given.WhollyUnknown():
		case len(kind.Throughputs) > 0 && !slices.Contains(kind.Throughputs, throughput):
			report(b, "%s on %s has no throughput of %d; the nearest is %s", deployment, storage, throughput, lustre.Series{Extra: kind.Throughputs}.Nearest(throughput))
		case known && storage != "INTELLIGENT_TIERING":
			if nearest := lustre.Capacities(deployment, storage, throughput, b.Get("efa_enabled").Is("true")).Nearest(capacity); nearest != "" {
				report(b, "%s has no capacity of %d GiB; the nearest is %s", deployment, capacity, nearest)
			}
		}
	}
}

func checkVolumeAttributes(p *platform, report reporter) {
	for _, volume := range p.LustreVolumes() {
		deployment := volume.FileSystem.Get("deployment_type")
		for _, key := range []string{"dnsname", "mountname"} {
			// Without a mount name the driver uses fsx, which is right for SCRATCH_1 alone.
			needed := key == "dnsname" || deployment.Known() && !deployment.Is("SCRATCH_1")
			if needed && volume.CSI.Get("volume_attributes", key).Absent() {
				report(volume.Block, "its volume_attributes lack %s", key)
			}
		}
	}
}

func checkClaims(p *platform, report reporter) {
	for _, claim := range p.Of("kubernetes_persistent_volume_claim_v1", "kubernetes_persistent_volume_claim") {
		className, c := claim.Get("spec", "storage_class_name"), p.ClusterOf(claim)
		if !claim.Get("spec", "volume_name").Absent() || !className.Known() {
			continue
		}
		provisions := slices.ContainsFunc(p.Of("kubernetes_storage_class_v1", "kubernetes_storage_class"), func(class *block) bool {
			return p.ClusterOf(class) == c && class.Get("metadata", "name").Is(className.Text()) && class.Get("storage_provisioner").Is("fsx.csi.aws.com")
		})
		volumes := topology.Where(p.LustreVolumes(), func(v topology.LustreVolume) bool {
			return v.Cluster == c && v.Get("spec", "storage_class_name").Is(className.Text())
		})
		// A volume that names the claim, and is there first, gets it. One that names another claim was not meant for it.
		free := topology.Where(volumes, func(v topology.LustreVolume) bool {
			reserved := v.Get("spec", "claim_ref", "name")
			return reserved.Absent() || same(reserved, claim.Get("metadata", "name")) == topology.Yes && !claim.MayWait(v.Block)
		})
		if provisions && len(free) > 0 {
			report(claim, "it does not name %s, and its class %s provisions file systems", free[0], className)
		}
	}
}

func checkLinkOverlap(p *platform, report reporter) {
	const mostLinks = 8
	holds := func(outer, inner value) bool {
		return !outer.Absent() && strings.HasPrefix(strings.TrimSuffix(inner.Text(), "/")+"/", strings.TrimSuffix(outer.Text(), "/")+"/") && !outer.HasUnevaluated() && !inner.HasUnevaluated()
	}
	earlier := map[string][]*block{}
	for _, link := range p.Of(linkType) {
		fileSystem := link.Get("file_system_id").Text()
		for _, other := range earlier[fileSystem] {
			for _, argument := range []string{"file_system_path", "data_repository_path"} {
				if mine, theirs := link.Get(argument), other.Get(argument); holds(mine, theirs) || holds(theirs, mine) {
					report(link, "its %s %s overlaps %s of %s", argument, mine, theirs, other)
				}
			}
		}
		if earlier[fileSystem] = append(earlier[fileSystem], link); len(earlier[fileSystem]) > mostLinks {
			report(link, "its file system has %d links already", mostLinks)
		}
	}
}

func checkLinkImport(p *platform, report reporter) {
	for _, link := range p.Of(linkType) {
		if imports := link.Get("batch_import_meta_data_on_create"); imports.Absent() || imports.Is("false") {
			report(link, "batch_import_meta_data_on_create is off")
		}
	}
}
