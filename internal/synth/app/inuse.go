package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	ps "github.com/shirou/gopsutil/v4/process"
)

// holder is a process that applies what is in an output folder. The cdktf CLI outlives
// its app and takes no lock, so the folder names the process instead.
type holder struct {
	Pid int32
	// Started tells it from a later process with the same id.
	Started int64
}

const holderFile = ".in-use"

// ErrInUse refuses a change to stacks that are being applied.
var ErrInUse = errors.New("is in use")

func holderOf(process *ps.Process) holder {
	started, _ := process.CreateTime() // one that has ended has none
	return holder{process.Pid, started}
}

func checkNotInUse(outDir string) error {
	var noted holder
	text, _ := os.ReadFile(filepath.Join(outDir, holderFile)) // a missing one names nobody
	if json.Unmarshal(text, &noted) == nil && holderOf(&ps.Process{Pid: noted.Pid}) == noted &&
		!slices.ContainsFunc(ancestors(), func(own *ps.Process) bool { return own.Pid == noted.Pid }) {
		return fmt.Errorf("%s %w by process %d, which would apply these stacks in place of those that it checked; wait for it to end", outDir, ErrInUse, noted.Pid)
	}
	return nil
}

func claim(outDir string, by holder) error {
	if err := os.MkdirAll(outDir, 0o700); err != nil {
		return fmt.Errorf("cannot make the output folder: %w; check the permissions and the room there", err)
	}
	lock := flock.New(filepath.Join(outDir, holderFile))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot write to the output folder: %w; check the permissions and the room there", err)
	}
	defer lock.Close()
	if err := checkNotInUse(outDir); err != nil {
		return err
	}
	text, _ := json.Marshal(by) // numbers always encode
	return os.WriteFile(lock.Path(), text, 0o600)
}

// Claim keeps other programs from synthesizing into an output folder for as long as this one runs.
func Claim(outDir string) error { return claim(outDir, holderOf(&ps.Process{Pid: int32(os.Getpid())})) }
