package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestWhatLeavesTheConfigurationStaysProtected(t *testing.T) {
	const retired = network + "retire: [cluster]\n"
	p := pretend.Deployed(t, cluster)
	try(t, p,
		finds("retired", retired, "refused cluster: would delete the cluster", "refused cluster: would delete the key"),
		finds("retired and unprotected at once", retired+unprotected,
			"allowed cluster: would delete the cluster", "refused cluster: AWS would refuse to delete the cluster", "allowed cluster: would delete the key"),
		finds("a key of one's own", with(cluster, `"1.35"`, `"1.35", kmsKeyArn: "arn:aws:kms:us-west-2:123456789012:key/own"`),
			"refused cluster: would delete the key", "refused cluster: has its Secrets encrypted with"),
	)
	try(t, p.Edit(cluster+unprotected).Deploy(),
		finds("unprotected first", retired+unprotected, "allowed cluster: would delete the cluster", "allowed cluster: would delete the key"))
}

func TestNomadsServersAreProtected(t *testing.T) {
	const deletes, retired = " nomad.servers: would delete the jobs and variables on the servers", network + "retire: [nomad]\n"
	try(t, pretend.Deployed(t, network+"nomad: {}"),
		finds("retired", retired, "refused"+deletes),
		finds("given up", retired+"giveUp: [nomad]", "allowed"+deletes),
	)
}

func TestLogsDoNotGoWithTheirSetting(t *testing.T) {
	p := pretend.Deployed(t, with(network, "network: {", "network: {flowLogs: {}, "))
	try(t, p, quiet("none yet", network))
	p.Account.Filled = true
	try(t, p,
		finds("some", network, "refused network.flowLogs: would delete the logs in"),
		finds("given up", network+"giveUp: [network.flowLogs]", "allowed network.flowLogs"),
	)
}

func TestWhatWasAdoptedIsProtected(t *testing.T) {
	const (
		adopted = "name: old\nregion: us-west-2\ncluster: {version: \"1.35\"}\nimports: imports.yaml\n" +
			"network: {zones: [us-west-2a], existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a}}}\n"
		imports = "cluster:\n  aws_eks_cluster.old: {id: old, arguments: {name: old}}\n"
		deletes = " imports.aws_iam_role.old: would delete the adopted resource aws_iam_role.old"
	)
	p := pretend.New(t, network)
	p.Write("before.yaml", imports+"  aws_iam_role.old: {id: old}\n")
	p.Write("imports.yaml", imports)
	try(t, p.Edit(with(adopted, "imports.yaml", "before.yaml")).Deploy(),
		finds("removed", adopted, "refused"+deletes),
		finds("given up", adopted+"giveUp: [imports.aws_iam_role.old]", "allowed"+deletes),
	)
}
