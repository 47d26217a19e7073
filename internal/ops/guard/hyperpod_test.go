package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestHyperPodKeepsItsNodes(t *testing.T) {
	const (
		spare    = ", spare: {instanceType: ml.g5.8xlarge, count: 0}"
		hyperPod = nodes + "hyperpod: {instanceGroups: {workers: {instanceType: ml.g5.8xlarge, count: 2}" + spare + "}}\n"
		deletes  = " hyperpod.instanceGroups.workers: would delete the group's 2 nodes"
	)
	try(t, pretend.Deployed(t, hyperPod),
		quiet("grown, and an empty group removed", with(hyperPod, "count: 2", "count: 3", spare, "")),
		finds("renamed", with(hyperPod, "workers", "gpus"), "refused"+deletes),
		finds("given up", with(hyperPod, "workers", "gpus")+"giveUp: [hyperpod.instanceGroups.workers]", "allowed"+deletes),
		quiet("renamedFrom", with(hyperPod, "workers: {", "gpus: {renamedFrom: workers, ")),
		finds("another type", with(hyperPod, "g5.8xlarge", "g5.12xlarge"), "refused hyperpod.instanceGroups.workers: cannot change its type"),
		finds("now Spot", with(hyperPod, "count: 2", "count: 2, spot: true"), "refused hyperpod.instanceGroups.workers: cannot change `spot`"),
		finds("another name", with(hyperPod, "hyperpod: {", "hyperpod: {name: next, "), "refused hyperpod: would replace the HyperPod cluster"),
		finds("another zone", with(hyperPod, "hyperpod: {", "hyperpod: {zone: us-west-2b, "), "refused hyperpod: would replace the HyperPod cluster"),
		finds("retired", nodes+"retire: [hyperpod]", "refused hyperpod: would delete the HyperPod cluster"),
		finds("retired and given up", nodes+"retire: [hyperpod]\ngiveUp: [hyperpod]", "allowed hyperpod: would delete the HyperPod cluster"),
	)
}

func TestAFurtherFileSystemIsProtectedByItsOwnName(t *testing.T) {
	const both = nodes + "lustre: {}\nlustreFileSystems: {runs: {}}\n"
	const retired = nodes + "lustre: {}\nretire: [lustre-runs]\n"
	try(t, pretend.Deployed(t, both),
		finds("removed", nodes+"lustre: {}", "refused lustre-runs: the configuration no longer has"),
		finds("retired", retired, "refused lustreFileSystems.runs: would delete the file system"),
		finds("the other given up", retired+"giveUp: [lustre]", "refused lustreFileSystems.runs: would delete the file system"),
		finds("given up", retired+"giveUp: [lustreFileSystems.runs]", "allowed lustreFileSystems.runs: would delete the file system"),
	)
}
