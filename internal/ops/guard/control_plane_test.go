package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestTheKeyOfALiveClusterStays(t *testing.T) {
	const key, refusal = "kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/own\n", "refused cluster: has its Secrets encrypted with"
	p := pretend.Deployed(t, cluster+unprotected)
	ours := p.Guard().Stack("cluster").State.Of("aws_kms_key")[0].Text("arn")
	try(t, p, finds("the platform gets a key", cluster+unprotected+key, "allowed cluster: would delete the key",
		refusal+" "+ours+", and EKS cannot change that key\n    Undo the change, or keep that key with `kmsKeyArn: "+ours+
			"` in the cluster section. Then first run `terraform state rm aws_kms_key."))
	try(t, pretend.Deployed(t, cluster+key),
		finds("it loses it", cluster, refusal),
		finds("it gets another", with(cluster+key, "key/own", "key/next"), refusal),
		quiet("the key moves to the section", with(cluster, `"1.35"`, `"1.35", kmsKeyArn: "arn:aws:kms:us-west-2:123456789012:key/own"`)),
	)
}

func TestWhatALiveControlPlaneCannotLose(t *testing.T) {
	live := with(cluster, `"1.35"`, `"1.35", zonalShift: true`, "2b]}", "2b], controlPlaneSubnets: true}")
	try(t, pretend.Deployed(t, live),
		finds("zonal shift removed", with(live, ", zonalShift: true", ""), "refused cluster: has a zonal shift setting"),
		quiet("zonal shift off", with(live, "zonalShift: true", "zonalShift: false")),
		finds("its subnets", with(live, ", controlPlaneSubnets: true", ""), "refused network: would delete subnet-"),
		quiet("moved out of them first", with(live, `"1.35"`, `"1.35", subnets: private`)),
	)
}
