package rights

import (
	"fmt"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// Of returns a principal that has these policies, and no other.
func Of(name string, documents []string, ledger *unjudged.Ledger) (Role, error) {
	role := Role{Name: name, ledger: ledger}
	for i, document := range documents {
		statements, err := parse(document)
		if err != nil || len(statements) == 0 {
			return role, fmt.Errorf("policy %d is not an IAM policy in JSON, with a Statement", i+1)
		}
		role.statements = append(role.statements, statements...)
	}
	return role, nil
}

// Denies reports whether a request is refused whatever its unknown parts are.
func (r Role) Denies(request Request) bool {
	allowed, _ := r.allows(request)
	return allowed == no
}
