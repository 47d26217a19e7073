package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

const efs = network + "nomad: {efs: {volumes: {cache: {uid: 999}, site: {}}}}\n"

func TestAnEfsFolderStaysWithinReach(t *testing.T) {
	const (
		strands = " nomad.efs.volumes.cache: would leave the files in /cache with no volume"
		owner   = "refused nomad.efs.volumes.cache: EFS would leave /cache with owner 999:999 and mode 750"
		giveUp  = "giveUp: [nomad.efs.volumes.cache]"
	)
	try(t, pretend.Deployed(t, efs),
		quiet("a view of the root added", with(efs, "site: {}", "site: {}, all: {path: /, uid: 0}")),
		finds("removed", with(efs, "cache: {uid: 999}, ", ""), "refused"+strands),
		finds("given up", with(efs, "cache: {uid: 999}, ", "")+giveUp, "allowed"+strands),
		finds("renamed", with(efs, "cache", "store"), "refused"+strands),
		quiet("renamedFrom", with(efs, "cache: {", "store: {renamedFrom: cache, ")),
		quiet("renamed, at the same path", with(efs, "cache: {", "store: {path: /cache, ")),
		finds("another path", with(efs, "uid: 999", "uid: 999, path: /new"), "refused"+strands),
		finds("another owner", with(efs, "999", "1001"), owner),
		finds("another owner, under another name", with(efs, "cache: {uid: 999", "store: {path: /cache, uid: 1001"), owner),
		finds("another mode", with(efs, "uid: 999", `uid: 999, permissions: "755"`), owner),
		quiet("root, who mounts anything", with(efs, "999", "0")),
		quiet("after a chown", with(efs, "999", "1001")+giveUp),
		finds("retired", network+"nomad: {}\nretire: [efs]", "refused nomad.efs: would delete the file system"),
	)
}
