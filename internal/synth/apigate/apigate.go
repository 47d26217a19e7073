// Package apigate holds the script that waits for a cluster's Kubernetes API.
package apigate

import (
	_ "embed"
	"strconv"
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
	// Proxy, Profile and Role may be empty.
	Proxy, Profile, Role string
	WaitSeconds          int
}

// Env returns the environment of Command.
func (t Target) Env() map[string]string {
	return map[string]string{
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
}
