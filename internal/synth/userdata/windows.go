package userdata

import (
	"regexp"
	"strings"
)

const powerShellStart, powerShellEnd = "<powershell>", "</powershell>"

var (
	callsWindowsBootstrap = regexp.MustCompile(`(?im)^[^#\n]*Start-EKSBootstrap`)
	isForLinux            = regexp.MustCompile(`^(#!|#cloud-config|MIME-Version:|\[settings|apiVersion:)`)
)

// Windows returns the user's PowerShell in its tags, or "" if there is none.
// It is for managed groups on EKS's image, where EKS appends the commands that join the cluster.
func Windows(node Node) (string, *Problem) {
	script := strings.TrimSpace(node.Extra)
	if inner, tagged := strings.CutPrefix(script, powerShellStart); tagged {
		script = strings.TrimSpace(strings.TrimSuffix(inner, powerShellEnd))
	}
	switch {
	case script == "":
		return "", nil
	case isForLinux.MatchString(script):
		return "", &Problem{"is for Linux, and the nodes run Windows", "give PowerShell commands"}
	case strings.Contains(script, powerShellStart) || strings.Contains(script, powerShellEnd):
		return "", &Problem{"has more than one block, and EKS merges only one", "give the PowerShell commands alone, with no tags"}
	case callsWindowsBootstrap.MatchString(script):
		return "", &Problem{"calls Start-EKSBootstrap.ps1, which EKS does itself in a managed group", "remove the call"}
	}
	return powerShellStart + "\n" + script + "\n" + powerShellEnd + "\n", nil
}
