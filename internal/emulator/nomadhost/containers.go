package nomadhost

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/sys/process"
)

// ProbeImage stands for a web service. Its container answers each request with the machine's id.
const ProbeImage = "rehearsal.invalid/probe:1"

// ProbeTag marks the only services that Traefik routes to here. Any other has the address of this computer, where something else may listen.
const ProbeTag = "rehearsal-probe"

// startContainer runs what stands for a container's image, which for most is nothing.
func (m *Machine) startContainer(c *container) (stop func(), err error) {
	switch {
	case c.Config.Image == ProbeImage:
		return m.startProbe(c)
	case c.variable("NOMAD_JOB_ID") == "drydock-ingress": // whose image may be any copy of Traefik
		return m.startTraefik(c)
	default:
		return startPlugin(c, m.ID)
	}
}

func (m *Machine) startProbe(c *container) (stop func(), err error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(m.Address.String(), c.variable("NOMAD_HOST_PORT_http")))
	if err != nil {
		return nil, err
	}
	m.site.serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, m.ID) }))
	return func() { listener.Close() }, nil
}

// startTraefik runs the real program, with the job's arguments and its identity, on the machine's own address.
func (m *Machine) startTraefik(c *container) (stop func(), err error) {
	secrets := c.variable("NOMAD_SECRETS_DIR")
	socket, mounted := c.hostPath(secrets + "/api.sock")
	if !mounted {
		return nil, errors.New("the container has no folder of secrets")
	}
	onMachine := strings.NewReplacer(secrets+"/api.sock", socket, "=127.0.0.1:", "="+m.Address.String()+":")
	args := []string{"traefik"}
	for _, arg := range c.Config.Cmd {
		args = append(args, onMachine.Replace(arg))
	}
	cmd := m.command(append(args, "--global.checkNewVersion=false", "--providers.nomad.constraints=Tag(`"+ProbeTag+"`)")...)
	cmd.Env = append(slices.Clip(cmd.Env), "NOMAD_TOKEN="+c.variable("NOMAD_TOKEN"))
	traefik, err := process.Start(cmd)
	if err != nil {
		return nil, err
	}
	return traefik.Kill, nil
}

func (c *container) variable(name string) string {
	for _, entry := range c.Config.Env {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}
