package stage

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/drydock/drydock/internal/sys/process"
)

// startLimit is generous, since the services start together on what may be two busy cores.
const startLimit = 3 * time.Minute

// closers collects what Close must undo, from services that start at the same time.
type closers struct {
	mu    sync.Mutex
	list  []func()
	taken bool
}

// add undoes at once what comes after Close, as the server of a cluster that was being created may.
func (c *closers) add(closeOne func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.taken {
		closeOne()
		return
	}
	c.list = append(c.list, closeOne)
}

func (c *closers) take() []func() {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := c.list
	c.list, c.taken = nil, true
	return list
}

// addresses are listeners for the servers in this process, and a free port for moto.
type addresses struct {
	gateway, proxy net.Listener
	moto           netip.AddrPort
}

func (s *Stage) reserveAddresses() (at addresses, err error) {
	if at.gateway, err = s.listen(); err != nil {
		return at, err
	}
	if at.proxy, err = s.listen(); err != nil {
		return at, err
	}
	at.moto, err = s.freePort()
	return at, err
}

func (s *Stage) listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		s.closers.add(func() { listener.Close() })
	}
	return listener, err
}

// freePort returns an address for another program. It never gives one twice, since that program may not have taken it yet.
func (s *Stage) freePort() (netip.AddrPort, error) {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return netip.AddrPort{}, err
		}
		listener.Close()
		if _, taken := s.ports.LoadOrStore(listener.Addr().String(), true); !taken {
			return netip.ParseAddrPort(listener.Addr().String())
		}
	}
}

func (s *Stage) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	s.closers.add(func() { server.Close() })
	go func() { s.lost(fmt.Errorf("a server of the rehearsal stopped: %w", server.Serve(listener))) }()
}

// OpenLog creates a log that Close closes.
func (s *Stage) OpenLog(name string) (*os.File, error) {
	log, err := os.Create(s.LogFile(name))
	if err == nil {
		s.closers.add(func() { log.Close() })
	}
	return log, err
}

// numbered names the first of several alike as if it were the only one.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprint(name, "-", n)
}

// service is a program that runs for as long as the stage does.
type service struct {
	name    string
	program string
	args    []string
	env     []string
}

func (s *Stage) launch(svc service) error {
	log, err := s.OpenLog(svc.name)
	if err != nil {
		return err
	}
	cmd := exec.Command(s.Tools.Path(svc.program), svc.args...)
	cmd.Dir, cmd.Env = s.Dir, slices.Concat(s.Env, svc.env)
	cmd.Stdout, cmd.Stderr = log, log
	running, err := process.Start(cmd)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w; remove the tools folder to install it again", svc.name, err)
	}
	s.closers.add(running.Kill)
	go func() {
		<-running.Done()
		s.lost(fmt.Errorf("%s stopped unasked; see %s", svc.name, log.Name()))
	}()
	return nil
}

func (s *Stage) launchAndAwait(ctx context.Context, svc service, ready func(context.Context) error) error {
	if err := s.launch(svc); err != nil {
		return err
	}
	return s.await(ctx, svc.name, ready)
}

// await polls until a service is ready.
func (s *Stage) await(ctx context.Context, name string, ready func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		err := ready(limited)
		if err == nil {
			return nil
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-limited.Done():
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return fmt.Errorf("%s is not ready after %s (%w); see %s", name, startLimit, err, s.LogFile(name))
		}
	}
}
