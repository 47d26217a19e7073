// Package permissions derives, from synthesized stacks, the IAM policies that planning and deploying them need.
package permissions

import (
	"maps"
	"strings"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// need is what one type of resource or data source takes. Actions are written as "service:First Second other:Third".
type need struct {
	// read is for a plan, and write for all that a deploy and a destroy do besides. Both hold the calls that AWS makes in the caller's name.
	read, write string
	// passes lists the services that are given a role, and links those that make a role of their own at an account's first use.
	passes, links string
	// narrow adds what is granted only on certain resources, or only for certain arguments.
	narrow func(*grants, *tfmodel.Block)
}

// needs holds them by type. A data source's begins with "data.".
var needs = map[string]need{}

func register(more map[string]need) { maps.Copy(needs, more) }

func actions(text string) (all []string) {
	var service string
	for _, word := range strings.Fields(text) {
		if prefix, name, qualified := strings.Cut(word, ":"); qualified {
			service, word = prefix, name
		}
		all = append(all, service+":"+word)
	}
	return all
}
