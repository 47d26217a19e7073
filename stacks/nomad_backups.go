package stacks

import (
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

var backupsBucketOutput = output{"bucket", "The bucket of Nomad's snapshots"}

func fillNomadBackups(s *stack) error {
	backups, err := constructs.NewNomadBackups(s.scope, "backups", constructs.NomadBackupsProps{NomadBackupsOptions: *s.NomadBackups, Name: s.Name})
	if err != nil {
		return err
	}
	publish(s, backupsBucketOutput, backups.Target.Bucket)
	return nil
}

// readNomadBackups returns the bucket for the nomad stack, or nil if there is none.
func (s *stack) readNomadBackups() *constructs.NomadBackupTarget {
	if s.NomadBackups == nil {
		return nil
	}
	return &constructs.NomadBackupTarget{
		Bucket: backupsBucketOutput.from(s.remoteState(stackgraph.NomadBackups)), IntervalHours: *s.NomadBackups.WithDefaults().IntervalHours,
	}
}
