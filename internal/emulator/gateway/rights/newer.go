package rights

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

//go:embed newer.json
var newerJSON []byte

// newerPolicies are those that AWS has published since moto's list was made.
type newerPolicies struct {
	// Services are the only ones of which the statements tell.
	Services []string
	// Policies are by path and name.
	Policies map[string][]statement
}

var newer = sync.OnceValue(func() (table newerPolicies) {
	if err := json.Unmarshal(newerJSON, &table); err != nil {
		panic(err) // it is generated
	}
	return table
})

func newerPolicy(arn string) (statements []statement, listed bool) {
	_, path, _ := strings.Cut(arn, ":iam::aws:policy")
	statements, listed = newer().Policies[path]
	return statements, listed
}

// IsNewer reports whether an ARN is that of a managed policy which AWS has and moto lacks.
func IsNewer(arn string) bool {
	_, listed := newerPolicy(arn)
	return listed
}
