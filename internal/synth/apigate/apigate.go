// Package apigate holds the script that waits for a cluster's Kubernetes API.
package apigate

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/synth/eksauth"
)

// Script takes its settings from the environment; its first lines name them.
//
//go:embed wait-for-api.sh
var Script string

// ScriptVariable carries Script to Command. Terraform repeats a command in its
// errors, where the whole script would bury the reason for the failure.
const ScriptVariable = "WAIT_FOR_KUBERNETES_API"

// Command runs the script that is in ScriptVariable.
const Command = `sh -c "$` + ScriptVariable + `"`

// Target is a cluster, and who asks for it.
type Target struct {
	Name, Region, Endpoint, CertificateAuthority string
	// Proxy may be empty.
	Proxy string
	eksauth.Caller
	WaitSeconds int
}

// assumeRole goes before Script, which then has no role to assume. Its flags are one on each line, as a profile's name may have spaces.
const assumeRole = `region=$CLUSTER_REGION; set -f; IFS='
'; set -- $CALLER_FLAGS; unset IFS; set +f
` + eksauth.AssumeRole + ` || {
  echo "Cluster $CLUSTER_NAME: the role cannot be assumed. Sign in to AWS, and check profile, assumeRole, externalId and sessionName." >&2
  exit 1
}
`

// Env returns the environment of Command.
func (t Target) Env() map[string]string {
	env := map[string]string{
		ScriptVariable:     Script,
		"CLUSTER_NAME":     t.Name,
		"CLUSTER_REGION":   t.Region,
		"CLUSTER_ENDPOINT": t.Endpoint,
		"CLUSTER_CA":       t.CertificateAuthority,
		"CLUSTER_PROXY":    t.Proxy,
		"CALLER_PROFILE":   t.Profile,
		"CALLER_ROLE":      t.Role,
		"WAIT_SECONDS":     strconv.Itoa(t.WaitSeconds),
	}
	if t.NeedsOwnSession() {
		env[ScriptVariable] = "#!/bin/sh\n" + assumeRole + Script
		env["CALLER_FLAGS"], env["CALLER_PROFILE"], env["CALLER_ROLE"] = strings.Join(t.AssumeRoleArgs(), "\n"), "", ""
	}
	return env
}
