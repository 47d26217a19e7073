// Package unjudged counts what the emulator accepts for want of facts, so that a pass is not taken for a verdict.
package unjudged

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// Kind is the area of an entry.
type Kind string

// The kinds, as a report names them.
const (
	Addon    Kind = "add-on"
	Capacity Kind = "capacity"
	Network  Kind = "network"
	Node     Kind = "node"
	Policy   Kind = "policy"
	Request  Kind = "request"
	Webhook  Kind = "webhook"
)

// Entry is one thing that was accepted without being judged, and how often.
type Entry struct {
	Kind  Kind   `json:"kind"`
	What  string `json:"what"`
	Count int    `json:"count"`
}

// Ledger is safe for concurrent use. Its zero value is empty.
type Ledger struct {
	mu      sync.Mutex
	entries []Entry
}

// Add counts something once more.
func (l *Ledger) Add(kind Kind, format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := Entry{Kind: kind, What: fmt.Sprintf(format, args...)}
	i, found := slices.BinarySearchFunc(l.entries, entry, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.What, b.What))
	})
	if !found {
		l.entries = slices.Insert(l.entries, i, entry)
	}
	l.entries[i].Count++
}

// Entries is sorted, and never nil.
func (l *Ledger) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]Entry{}, l.entries...)
}
