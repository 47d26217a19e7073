package platform

import (
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/synth/hook"
)

// Target is the platform, and who its hooks and commands act as.
func (r *Resolved) Target() hook.Target {
	target := TargetOf(r.Credentials)
	target.Cluster, target.Region = r.Name, r.Region
	return target
}

// TargetOf returns a target that says only who acts.
func TargetOf(c constructs.Credentials) hook.Target {
	return hook.Target{Profile: c.Profile, Role: c.AssumeRole, Session: hook.Session{ExternalID: c.ExternalID, SessionName: c.SessionName}}
}
