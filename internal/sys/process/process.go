// Package process runs programs so that they, and all that they start, can be ended for certain.
package process

import (
	"context"
	"os/exec"
	"slices"
	"syscall"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"
)

// Process is a program that has been started.
type Process struct {
	pid  int
	done chan struct{}
	err  error
}

// Start starts cmd in a process group of its own, where Ctrl-C does not reach it.
func Start(cmd *exec.Cmd) (*Process, error) {
	cmd.SysProcAttr = attributes()
	cmd.WaitDelay = time.Second // an orphan may hold the output pipe open
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{pid: cmd.Process.Pid, done: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.done)
	}()
	return p, nil
}

// Run runs cmd to its end, or kills it when ctx ends.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return context.Cause(ctx)
	}
	p, err := Start(cmd)
	if err != nil {
		return err
	}
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		p.Kill()
		return context.Cause(ctx)
	}
}

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Kill ends the program and its descendants, and returns when they are gone.
// Its process group would not be enough: cdktf runs Terraform in a new session.
func (p *Process) Kill() {
	select {
	case <-p.done:
		return // its id may be another's by now
	default:
	}
	family := freeze(p.pid)
	for _, pid := range family {
		_ = syscall.Kill(pid, syscall.SIGKILL) // fails only if it has ended
	}
	<-p.done
	for deadline := time.Now().Add(10 * time.Second); slices.ContainsFunc(family, Running) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}

// freeze stops a process and its descendants, parents first so that none can start another unseen.
func freeze(root int) []int {
	var family []int
	for found := []int{root}; len(found) > 0; found = childrenOf(family) {
		for _, pid := range found {
			_ = syscall.Kill(pid, syscall.SIGSTOP) // fails only if it has ended
		}
		family = append(family, found...)
	}
	return family
}

// childrenOf returns the children of the family's members that are not yet members.
func childrenOf(family []int) []int {
	all, _ := ps.Pids() // with no list, the root alone is killed
	var children []int
	for _, pid := range all {
		parent, err := (&ps.Process{Pid: pid}).Ppid()
		if err == nil && slices.Contains(family, int(parent)) && !slices.Contains(family, int(pid)) {
			children = append(children, int(pid))
		}
	}
	return children
}

// Running reports whether a process exists and has not ended.
func Running(pid int) bool {
	status, err := (&ps.Process{Pid: int32(pid)}).Status()
	return err == nil && !slices.Contains(status, ps.Zombie)
}
