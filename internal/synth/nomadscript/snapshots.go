package nomadscript

import (
	_ "embed"
	"strings"
)

var (
	//go:embed snapshots.sh
	snapshotsScript string
	//go:embed snapshots.json
	snapshotsDocument string
)

// Snapshots says where a cluster's backups go.
type Snapshots struct{ Region, OperatorSecret, Bucket string }

// Script returns the script of the document that SnapshotsDocument writes.
func (s Snapshots) Script() string {
	return assemble(map[string]string{
		"ACTION": "{{ action }}", "SNAPSHOT": "{{ snapshot }}", "AWS_REGION": s.Region, "OPERATOR_SECRET": s.OperatorSecret, "BUCKET": s.Bucket,
	}, apiScript, snapshotsScript)
}

// SnapshotsDocument returns the SSM document that runs a script, which is given as a JSON string.
func SnapshotsDocument(scriptJSON string) string {
	return strings.Replace(snapshotsDocument, `"SCRIPT"`, scriptJSON, 1)
}
