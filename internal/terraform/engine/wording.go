package engine

import (
	"errors"
	"slices"
	"strings"
)

// Diagnostics have no codes, so these go by their words. A test holds each against both engines.

// needsInit knows a folder whose backend or providers are not set up for its configuration.
func needsInit(err error) bool {
	return says(err, "terraform init", "tofu init", "Backend initialization required", "Backend configuration changed", "Required plugins are not installed",
		"Module not installed", "Module source has changed")
}

// lockIsStale knows a lock file whose version of a provider is gone, or no longer meets the constraints.
func lockIsStale(err error) bool {
	return says(err, "is no longer available", "does not match configured version constraint")
}

// IsProtected reports whether a plan has stopped at prevent_destroy.
func IsProtected(err error) bool { return says(err, "prevent_destroy") }

// LacksOutput reports whether a plan has failed for an output, or a key of one, that is not in a remote state yet.
func LacksOutput(err error) bool { return says(err, "Invalid index", "Unsupported attribute") }

func says(err error, phrases ...string) bool {
	failure, failed := errors.AsType[*Failure](err)
	return failed && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(failure.Error(), phrase) })
}
