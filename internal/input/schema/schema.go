// Package schema holds the JSON Schema of drydock.yaml, which `make snapshots` makes from the option structs.
package schema

import _ "embed"

// File is the name under which a project keeps it.
const File = "drydock.schema.json"

//go:embed drydock.schema.json
var text string

// JSON returns the schema.
func JSON() []byte { return []byte(text) }
