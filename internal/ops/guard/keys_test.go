package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

const (
	firstKey  = "kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/first\n"
	secondKey = "kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/second\n"
)

func TestDataKeepsItsKey(t *testing.T) {
	const files, replaced = network + "lustre: {}\nnomad: {efs: {volumes: {a: {}}}}\n", ": would replace the file system"
	try(t, pretend.Deployed(t, files+firstKey),
		quiet("the same", files+firstKey),
		finds("another", files+secondKey, "refused nomad.efs"+replaced, "refused lustre"+replaced),
		finds("given up", files+secondKey+unprotected, "allowed nomad.efs"+replaced, "allowed lustre"+replaced),
		finds("kept by its section", with(files, "lustre: {}", "lustre:\n  "+firstKey)+secondKey, "refused nomad.efs"+replaced),
	)
}

func TestAClusterKeepsItsKey(t *testing.T) {
	const secrets = "refused cluster: has its Secrets encrypted with"
	try(t, pretend.Deployed(t, cluster), finds("yours for Drydock's", cluster+firstKey+unprotected,
		"allowed cluster: would delete the key", secrets))
	hyperPod := cluster + "hyperpod: {instanceGroups: {a: {instanceType: ml.g5.8xlarge, count: 1}}}\n"
	try(t, pretend.Deployed(t, hyperPod+firstKey),
		quiet("the same", hyperPod+firstKey),
		finds("another", hyperPod+secondKey, secrets, "refused hyperpod.instanceGroups.a: cannot change the key"),
		finds("none", hyperPod, secrets, "refused hyperpod.instanceGroups.a: cannot change the key"),
	)
}
