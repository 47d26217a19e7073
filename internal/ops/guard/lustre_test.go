package guard_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

const lustre = network + "lustre: {repositories: {data: {bucket: our-data, export: [NEW]}, made: {}}}\n"

func TestARepositorysBucketStays(t *testing.T) {
	const key, bucket = " lustre.repositories.made: would delete the key", " lustre.repositories.made: would delete the bucket"
	removed := with(lustre, ", made: {}", "")
	giveUp := "giveUp: [lustre.repositories.made]"
	p := pretend.Deployed(t, lustre)
	try(t, p,
		finds("removed", removed, "refused"+key, "refused"+bucket),
		quiet("renamedFrom", with(lustre, "made: {}", "built: {renamedFrom: made}")),
		finds("given up while empty", removed+giveUp, "allowed"+key, "allowed"+bucket),
	)
	p.Account.Filled = true
	try(t, p, finds("given up at once", removed+giveUp, "allowed"+key, "allowed"+bucket, "refused lustre.repositories.made: AWS would refuse to delete the bucket"))
	try(t, p.Edit(lustre+giveUp).Deploy(), finds("given up first", removed+giveUp, "allowed"+key, "allowed"+bucket))
}

func TestAFolderIsNotLinkedElsewhere(t *testing.T) {
	const relinks = "refused lustre.repositories.data: would link /data, which still holds the files of s3://our-data"
	other := with(lustre, "our-data", "other-data")
	try(t, pretend.Deployed(t, lustre),
		finds("another bucket", other, relinks),
		finds("another prefix", with(lustre, "our-data", "our-data, prefix: new"), relinks),
		quiet("another folder too", with(other, "other-data", "other-data, path: /other")),
		quiet("emptied", other+"giveUp: [lustre.repositories.data]"),
	)
}

func TestPendingExportsAreNotCutOff(t *testing.T) {
	const stops = "refused lustre.repositories.data: would stop exporting to s3://our-data"
	readOnly := with(lustre, "[NEW]", "[]")
	p := pretend.Deployed(t, lustre)
	p.Account.Pending = "a change is queued"
	try(t, p, quiet("the hook waits", readOnly))
	p.Rewrite("lustre", func(address string, _ map[string]any) bool {
		return !strings.HasPrefix(address, "terraform_data.lustre_exports")
	})
	try(t, p,
		quiet("unchanged", lustre),
		finds("deployed with no hook", readOnly, stops),
		finds("whatever is protected", with(lustre, "data: {bucket: our-data, export: [NEW]}, ", "")+unprotected, stops),
	)
	p.Account.Pending = ""
	try(t, p, quiet("nothing queued", readOnly))
}
