package tfstate

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"syscall"
	"time"
)

// Lock is what the engine notes when it locks a state.
type Lock struct {
	ID      string    `json:"id"`
	Who     string    `json:"who"`
	Created time.Time `json:"created"`
}

func parseLock(text []byte, where string) (*Lock, error) {
	var lock Lock
	if err := json.Unmarshal(text, &lock); err != nil {
		return nil, fmt.Errorf("the lock in %s is damaged (%w); make sure that no deploy is running, and delete it", where, err)
	}
	return &lock, nil
}

// Lock implements Files. A local lock is the kernel's, and ends with its process although its note stays.
func (f Folder) Lock(ctx context.Context, key string) (*Lock, error) {
	note := path.Join(path.Dir(key), "."+path.Base(key)+".lock.info")
	text, err := f.Load(ctx, note)
	if len(text) == 0 || !isLocked(f.Where(key)) {
		return nil, err
	}
	return parseLock(text, f.Where(note))
}

func isLocked(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	held := syscall.Flock_t{Type: syscall.F_WRLCK}
	return syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &held) == nil && held.Type != syscall.F_UNLCK
}

// Lock implements Files.
func (b Bucket) Lock(ctx context.Context, key string) (*Lock, error) {
	key += ".tflock"
	text, err := b.Load(ctx, key)
	if text == nil {
		return nil, err
	}
	return parseLock(text, b.Where(key))
}
