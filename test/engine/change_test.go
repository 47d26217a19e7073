//go:build engine

package engine_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const platform = "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b]}\n"

// The pin runs as emitted, with text in place of its two lookups, and its disks in place of the template.
func TestNewImageReplacesNodesOnlyWhenAsked(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w workspace) {
		for _, step := range []struct{ why, version, cluster, group, upstream, want string }{
			{"the first deploy", "1.35", "", "instanceTypes: [m7i.large], min: 1", "a", "a"},
			{"a new upstream image", "1.35", "", "instanceTypes: [m7i.large], min: 1", "b", "a"},
			{"another size and type", "1.35", "", "instanceTypes: [c7i.xlarge], min: 3", "c", "a"},
			{"the group's revision", "1.35", "", "instanceTypes: [c7i.xlarge], min: 3, imageRevision: 1", "d", "d"},
			{"the cluster's revision", "1.35", "imageRevision: 1", "instanceTypes: [c7i.xlarge], min: 3, imageRevision: 1", "e", "e"},
			{"the version", "1.36", "imageRevision: 1", "instanceTypes: [c7i.xlarge], min: 3, imageRevision: 1", "f", "f"},
			{"the architecture", "1.36", "imageRevision: 1", "instanceTypes: [c7g.xlarge], min: 3, imageRevision: 1", "g", "g"},
			{"the OS", "1.36", "imageRevision: 1", "instanceTypes: [c7g.xlarge], min: 3, imageRevision: 1, os: bottlerocket", "h", "h"},
			{"the template", "1.36", "imageRevision: 1", "instanceTypes: [c7g.xlarge], min: 3, imageRevision: 1, os: bottlerocket, diskGiB: 60", "i", "i"},
		} {
			nodes := synth.Platform(t, platform+"cluster: {version: "+step.version+", "+step.cluster+"}\nnodeGroups: {a: {"+step.group+"}}").Stack("nodes")
			template := nodes.One("aws_launch_template.*")
			blocks := []string{`"template": {"input": ` + template.At("block_device_mappings").JSON() + "}"}
			for _, pin := range nodes.All("terraform_data.managed_*") {
				blocks = append(blocks, `"`+strings.TrimPrefix(pin.Address, "terraform_data.")+`": `+pin.JSON())
			}
			pins := regexp.MustCompile(`\$\{data\.aws_ssm_parameter[^}]*\}`).ReplaceAllString("{"+strings.Join(blocks, ",")+"}", step.upstream)
			pins = regexp.MustCompile(`\$\{[^}]*cluster_version\}`).ReplaceAllString(pins, step.version)
			pins = strings.ReplaceAll(pins, template.Address+".latest_version", "terraform_data.template.output")
			got := evaluate[string](w, object{"resource": object{"terraform_data": json.RawMessage(pins)}}, raw(nodes.One("aws_eks_node_group.*").At("release_version")))
			if got != step.want {
				t.Errorf("after %s the nodes run %q, want %q", step.why, got, step.want)
			}
		}
	})
}

// accessModule returns the cluster's access resources, with terraform_data in
// place of the entries, and references to those entries' principals.
func accessModule(t *testing.T, access, deployer string) (module object, principals []string) {
	cluster := synth.Platform(t, platform+"cluster: {version: 1.36, access: {"+access+"}}").Stack("cluster")
	resources := object{}
	for _, pattern := range []string{"terraform_data.eks_access-roster_*", "terraform_data.eks_deployer_*"} {
		for _, block := range cluster.All(pattern) {
			text := regexp.MustCompile(`\$\{data\.aws_iam_session_context[^}]*\}`).ReplaceAllString(block.JSON(), deployer)
			resources[strings.TrimPrefix(block.Address, "terraform_data.")] = json.RawMessage(text)
		}
	}
	for _, entry := range cluster.All("aws_eks_access_entry.*") {
		name := strings.TrimPrefix(entry.Address, "aws_eks_access_entry.")
		standIn := object{"triggers_replace": raw(entry.At("principal_arn")), "depends_on": raw(entry.At("depends_on"))}
		if lifecycle := entry.At("lifecycle"); lifecycle.JSON() != "null" {
			standIn["lifecycle"] = raw(lifecycle)
		}
		resources[name] = standIn
		principals = append(principals, "${basename(terraform_data."+name+".triggers_replace)}")
	}
	return object{"resource": object{"terraform_data": resources}}, principals
}

func TestAccessEntriesNeverCollideOrLockOut(t *testing.T) {
	const alice, bob = "arn:aws:iam::123456789012:role/alice", "arn:aws:iam::123456789012:role/bob"
	entry := func(name, principal, policy string) string {
		return name + `: {principal: "` + principal + `", policy: ` + policy + "}"
	}
	onBothEngines(t, func(t *testing.T, w workspace) {
		deploy := func(why, access, deployer, want string) {
			module, principals := accessModule(t, access, deployer)
			w.write("main.tf.json", module)
			log := w.run("apply", "-auto-approve")
			if _, afterCreating, _ := strings.Cut(log, ": Creating..."); strings.Contains(afterCreating, ": Destr") {
				t.Errorf("%s created an entry before the old ones were gone:\n%s", why, log)
			}
			if got := evaluate[string](w, module, strings.Join(principals, " ")); got != want {
				t.Errorf("after %s the entries are %q, want %q", why, got, want)
			}
		}
		deploy("the first deploy", "", alice, "alice")
		deploy("a colleague's deploy", entry("bob", bob, "admin"), bob, "bob alice")

		colliding, _ := accessModule(t, entry("alice", alice, "view"), bob)
		w.write("main.tf.json", colliding)
		if _, stderr, err := w.try("plan"); err == nil || !strings.Contains(stderr, "precondition failed") {
			t.Errorf("a second entry for the first deployer was planned: %v\n%s", err, stderr)
		}

		deploy("naming the deployer", entry("owner", alice, "clusterAdmin"), alice, "alice")
		deploy("renaming the entry", entry("platform", alice, "clusterAdmin"), alice, "alice")
	})
}
