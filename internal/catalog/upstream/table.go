// Package upstream holds facts that internal/gen/factgen takes from the data of AWS, Kubernetes and Bottlerocket.
// Each table has a date, and what it lacks may simply be newer.
package upstream

import (
	"encoding/json"
	"strings"
	"sync"
	"time"
)

// table has a line that ends in its date, and then one line for each row: a key, a tab and JSON.
// A row is decoded only when it is asked for, since a run needs few.
type table[Row any] string

func (t table[Row]) row(key string) (row Row, found bool) {
	if strings.ContainsAny(key, "\t\n") {
		return row, false
	}
	_, rest, found := strings.Cut(string(t), "\n"+key+"\t")
	line, _, _ := strings.Cut(rest, "\n")
	return row, found && json.Unmarshal([]byte(line), &row) == nil
}

// remembered is row for a table whose long rows are read again and again. Callers must not change them.
func (t table[Row]) remembered() func(key string) (Row, bool) {
	var rows sync.Map
	return func(key string) (Row, bool) {
		if row, seen := rows.Load(key); seen {
			return row.(Row), true
		}
		row, found := t.row(key)
		if found {
			rows.Store(key, row)
		}
		return row, found
	}
}

func (t table[Row]) keys() (keys []string) {
	for line := range strings.Lines(string(t)) {
		if key, _, isRow := strings.Cut(line, "\t"); isRow {
			keys = append(keys, key)
		}
	}
	return keys
}

func (t table[Row]) date() string {
	heading, _, _ := strings.Cut(string(t), "\n")
	return heading[max(len(heading)-len(time.DateOnly), 0):]
}
