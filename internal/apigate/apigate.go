// Package apigate holds the script that waits for a cluster's Kubernetes API.
package apigate

import _ "embed"

// Script takes its settings from the environment; its first lines name them.
//
//go:embed wait-for-api.sh
var Script string

// ScriptVariable carries Script to Command. Terraform repeats a command in its
// errors, where the whole script would bury the reason for the failure.
const ScriptVariable = "WAIT_FOR_KUBERNETES_API"

// Command runs the script that is in ScriptVariable.
const Command = `sh -c "$` + ScriptVariable + `"`
