package process_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/drydock/drydock/internal/sys/process"
)

// The test binary plays a parent that, like cdktf, starts a child in a new session.
func TestMain(m *testing.M) {
	switch os.Getenv("ROLE") {
	case "parent":
		child := exec.Command(os.Args[0])
		child.Env, child.Stdout, child.SysProcAttr = []string{"ROLE=child"}, os.Stdout, &syscall.SysProcAttr{Setsid: true}
		fmt.Println(child.Run())
	case "child":
		signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
		fmt.Println(os.Getpid())
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

func TestCancelEndsDescendantsInOtherSessions(t *testing.T) {
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stdout = []string{"ROLE=parent"}, write
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() { ended <- process.Run(ctx, cmd) }()

	var child int
	if _, err := fmt.Fscanln(read, &child); err != nil || !process.Running(child) {
		t.Fatalf("the child has not started: %v", err)
	}
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("Run returned %v", err)
	}
	if process.Running(child) {
		t.Errorf("the child is still running; ending it: %v", syscall.Kill(child, syscall.SIGKILL))
	}
}
