package nomadhost

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/drydock/drydock/internal/sys/process"
)

//go:embed systemctl.sh
var systemctl []byte

// Instance is what EC2 knows of a machine.
type Instance struct {
	ID        string
	PrivateIP netip.Addr
	UserData  []byte
}

// Machine is a running instance.
type Machine struct {
	Instance
	// Address takes the place of PrivateIP.
	Address netip.Addr

	site        *Site
	root        string
	env         []string
	log         *os.File
	docker      *docker
	terminating atomic.Bool
	interrupted atomic.Bool
	agent       atomic.Pointer[process.Process]
}

// Launch makes a machine as it is once its packages are installed.
func (s *Site) Launch(instance Instance) (*Machine, error) {
	m := &Machine{Instance: instance, Address: s.loopback(instance.PrivateIP), site: s}
	m.root = filepath.Join(s.dir, fmt.Sprintf("%x", m.Address.AsSlice()[2:]))
	var err error
	if m.log, err = os.Create(filepath.Join(s.options.LogDir, "nomad-"+instance.ID+".log")); err != nil {
		return nil, err
	}
	s.onClose(func() { m.log.Close() })
	for _, dir := range []string{"bin", "tmp", "etc/nomad.d", "var/lib/nomad"} {
		err = errors.Join(err, os.MkdirAll(m.path(dir), 0o700))
	}
	err = errors.Join(err, os.WriteFile(m.path("bin/systemctl"), systemctl, 0o700), os.WriteFile(m.path("user-data"), instance.UserData, 0o600))
	if err != nil {
		return nil, err
	}
	socket, err := net.Listen("unix", m.path("docker.sock"))
	if err != nil {
		return nil, err
	}
	m.docker = newDocker(m.startContainer)
	s.onClose(m.docker.stopAll)
	s.serve(socket, m.docker)
	metadata, err := s.serveLoopback(http.HandlerFunc(m.metadata))
	m.env = []string{
		"PATH=" + m.path("bin") + ":" + s.options.Path, "HOME=" + m.root, "TMPDIR=" + m.path("tmp"), "DRYDOCK_ROOT=" + m.root,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT=" + metadata, "AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=" + s.aws,
		"AWS_ACCESS_KEY_ID=rehearsal", "AWS_SECRET_ACCESS_KEY=rehearsal",
		"DOCKER_HOST=unix://" + m.path("docker.sock"), "CHECKPOINT_DISABLE=1", "NOMAD_CLI_SHOW_HINTS=0",
		"http_proxy=" + s.options.Proxy, "https_proxy=" + s.options.Proxy, "no_proxy=127.0.0.1,localhost",
		"WAIT_SECONDS=240", "POLL_SECONDS=1",
	}
	return m, errors.Join(err, handOver(m.root))
}

func (m *Machine) path(name string) string { return filepath.Join(m.root, name) }

// ReadFile reads one of the machine's files.
func (m *Machine) ReadFile(name string) ([]byte, error) { return os.ReadFile(m.path(name)) }

// metadata answers as IMDSv2 does.
func (m *Machine) metadata(w http.ResponseWriter, r *http.Request) {
	state := "InService"
	if m.terminating.Load() {
		state = "Terminated"
	}
	values := map[string]string{"instance-id": m.ID, "local-ipv4": m.Address.String(), "autoscaling/target-lifecycle-state": state}
	if m.interrupted.Load() {
		values["spot/instance-action"] = `{"action": "terminate"}`
	}
	switch value, known := values[strings.TrimPrefix(r.URL.Path, "/latest/meta-data/")]; {
	case r.Method == http.MethodPut && r.URL.Path == "/latest/api/token":
		fmt.Fprint(w, "session-of-", m.ID)
	case r.Header.Get("X-aws-ec2-metadata-token") != "session-of-"+m.ID:
		w.WriteHeader(http.StatusUnauthorized)
	case known:
		fmt.Fprint(w, value)
	default:
		http.NotFound(w, r)
	}
}

// command finds its program on the machine's PATH.
func (m *Machine) command(args ...string) *exec.Cmd {
	args = append([]string{"env"}, args...)
	if os.Geteuid() == 0 {
		id := strconv.Itoa(nobody)
		args = append([]string{
			"setpriv", "--reuid", id, "--regid", id, "--clear-groups", "--pdeathsig", "keep",
			// It may still read, since the tools may be in a folder of root's own.
			"--securebits", "+no_setuid_fixup", "--inh-caps", "+dac_read_search", "--ambient-caps", "+dac_read_search",
		}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = m.root, m.env, m.log, m.log
	return cmd
}

func (m *Machine) run(ctx context.Context, what string, args ...string) (string, error) {
	var said bytes.Buffer
	cmd := m.command(args...)
	cmd.Stdout = io.MultiWriter(m.log, &said)
	cmd.Stderr = cmd.Stdout
	if err := process.Run(ctx, cmd); err != nil {
		return said.String(), fmt.Errorf("%s failed on %s (%w):\n%sSee %s", what, m.ID, err, &said, m.log.Name())
	}
	return said.String(), nil
}

// Step runs a step of the user data. Its first, which installs packages, is never run.
func (m *Machine) Step(ctx context.Context, step string) error {
	_, err := m.run(ctx, "the step "+step+" of the user data", "bash", m.path("user-data"), step)
	return err
}

// RunScript runs a script as the SSM agent would, with more variables, and returns what it said.
func (m *Machine) RunScript(ctx context.Context, script string, env ...string) (string, error) {
	file, err := os.CreateTemp(m.root, "script-")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(script)
	if err := errors.Join(err, file.Close(), handOver(file.Name())); err != nil {
		return "", err
	}
	return m.run(ctx, "the setup script", append(env, "bash", file.Name())...)
}

// Boot configures and starts Nomad, and returns when the machine has completed its join hook.
func (m *Machine) Boot(ctx context.Context) error {
	if err := m.Step(ctx, "configure"); err != nil {
		return err
	}
	if err := m.confine(); err != nil {
		return err
	}
	ctx, lost := context.WithCancelCause(ctx)
	if err := m.startAgent(lost); err != nil {
		lost(err)
		return err
	}
	return m.Step(ctx, "join")
}

// startAgent plays nomad.service. It calls lost when the agent ends, unless systemctl asked for a restart.
func (m *Machine) startAgent(lost context.CancelCauseFunc) error {
	agent, err := process.Start(m.command("bash", "-c", "echo $$ >nomad.pid && exec nomad agent -config etc/nomad.d -config "+confinementFile))
	if err != nil {
		return err
	}
	m.agent.Store(agent)
	m.site.onClose(agent.Kill)
	go func() {
		<-agent.Done()
		os.Remove(m.path("nomad.pid"))
		if os.Remove(m.path("nomad.restart")) != nil {
			lost(errors.New("the Nomad agent has stopped"))
		} else if err := m.startAgent(lost); err != nil {
			lost(err)
		}
	}()
	return nil
}

// Retire tells the machine that its group is terminating it, and returns when it has completed its leave hook.
func (m *Machine) Retire(ctx context.Context) error {
	m.terminating.Store(true)
	return m.Step(ctx, "leave")
}

// Interrupt gives the machine Spot's notice, of which its group knows nothing.
func (m *Machine) Interrupt() { m.interrupted.Store(true) }

// PowerOff ends the machine's agent and its containers with no warning.
func (m *Machine) PowerOff() {
	if agent := m.agent.Load(); agent != nil {
		agent.Kill()
	}
	m.docker.stopAll()
}
