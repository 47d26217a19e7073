//go:build engine || rehearsal

// Package nomad_test runs the rendered scripts with real Nomad agents, and no Terraform.
package nomad_test

import (
	"fmt"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/nomad/api"
	"golang.org/x/sync/errgroup"

	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/synth/nomadscript"
)

type cluster struct {
	*testing.T
	*cloud
	site             *nomadhost.Site
	logs             string
	size, launched   int
	servers, clients []*nomadhost.Machine
}

var machine = nomadscript.Machine{Region: "us-west-2", ClusterID: "test", ClientsSecret: "clients"}

// startCluster boots all of its machines at once.
func startCluster(t *testing.T, servers, clients int) *cluster {
	c := &cluster{T: t, size: servers, logs: t.TempDir(), cloud: &cloud{versions: map[string]string{}, current: map[string]string{}}}
	c.racers.Add(servers)
	aws := httptest.NewServer(c.cloud)
	t.Cleanup(aws.Close)
	var err error
	c.site, err = nomadhost.NewSite(nomadhost.Options{AWS: aws.URL, Path: os.Getenv("PATH"), LogDir: c.logs})
	c.must(err)
	t.Cleanup(func() {
		c.site.Close()
		for name, text := range c.readLogs() {
			if t.Failed() {
				t.Logf("%s ends:\n%s", name, text[max(len(text)-3000, 0):])
			}
		}
	})
	for range servers {
		c.servers = append(c.servers, c.launchServer())
	}
	for range clients {
		c.clients = append(c.clients, c.launch(machine.Client(nomadscript.Client{CSI: true})))
	}
	c.onAll(append(c.clients, c.servers...), func(m *nomadhost.Machine) error { return m.Boot(t.Context()) })
	return c
}

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cluster) launch(userData string) *nomadhost.Machine {
	c.launched++
	m, err := c.site.Launch(nomadhost.Instance{
		ID: fmt.Sprintf("i-%08d", c.launched), PrivateIP: netip.AddrFrom4([4]byte{10, 0, 1, byte(c.launched)}), UserData: []byte(userData),
	})
	c.must(err)
	return m
}

func (c *cluster) launchServer() *nomadhost.Machine {
	m := c.launch(machine.Server(c.size, "servers", "operator"))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cloud.servers = append(c.cloud.servers, m.Instance)
	return m
}

func (c *cluster) onAll(machines []*nomadhost.Machine, act func(*nomadhost.Machine) error) {
	c.Helper()
	var group errgroup.Group
	for _, m := range machines {
		group.Go(func() error { return act(m) })
	}
	c.must(group.Wait())
}

func (c *cluster) readLogs() map[string]string {
	files, _ := filepath.Glob(filepath.Join(c.logs, "*.log"))
	logs := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		c.must(err)
		logs[filepath.Base(file)] = string(text)
	}
	return logs
}

// withCache has the plugin, and the sample on the volume "cache".
func (c *cluster) withCache(accessPoint string) nomadscript.Setup {
	return nomadscript.Setup{
		Region: machine.Region, OperatorSecret: "operator", Clients: len(c.clients), PluginJob: nomadscript.PluginJob("efs:1", 512),
		Volumes: map[string]string{"cache": nomadscript.VolumeSpec("cache", "fs-00000001", accessPoint)}, SampleVolume: "cache",
	}
}

func script(setup nomadscript.Setup, action string) string {
	return strings.Replace(setup.Script(), "{{ action }}", action, 1)
}

// apply runs the script on every server at once.
func (c *cluster) apply(setup nomadscript.Setup) {
	c.Helper()
	c.onAll(c.servers, func(m *nomadhost.Machine) error {
		_, err := m.RunScript(c.Context(), script(setup, "apply"))
		return err
	})
}

func (c *cluster) operator() nomadhost.Operator {
	secret := c.secret("operator")
	return nomadhost.Operator{CA: secret["ca"], Token: secret["token"]}
}

// nomad asks the first server, as the operator.
func (c *cluster) nomad() *api.Client {
	c.Helper()
	client, err := c.servers[0].API(c.operator())
	c.must(err)
	return client
}

func list[Item any](c *cluster, call func(*api.QueryOptions) ([]Item, *api.QueryMeta, error)) []Item {
	c.Helper()
	items, _, err := call(nil)
	c.must(err)
	return items
}

func (c *cluster) job(namespace, id string) *api.Job {
	c.Helper()
	job, _, err := c.nomad().Jobs().Info(id, &api.QueryOptions{Namespace: namespace})
	c.must(err)
	return job
}

func (c *cluster) volume(id string) *api.CSIVolume {
	c.Helper()
	volume, _, err := c.nomad().CSIVolumes().Info(id, nil)
	c.must(err)
	return volume
}

func (c *cluster) requireVoters(want int) {
	c.Helper()
	raft, err := c.nomad().Operator().RaftGetConfiguration(nil)
	c.must(err)
	if voters, leaders := nomadhost.Quorum(raft); voters != want || leaders != 1 || len(raft.Servers) != want {
		c.Fatalf("want %d voters and one leader, got %d and %d among %d servers", want, voters, leaders, len(raft.Servers))
	}
}

// indexes changes whenever a job, a token or a record is written, or an allocation is made.
func (c *cluster) indexes() string {
	nomad, indexes := c.nomad(), map[string]uint64{}
	for _, job := range list(c, nomad.Jobs().List) {
		indexes["job "+job.ID] = job.JobModifyIndex
	}
	for _, variable := range list(c, nomad.Variables().List) {
		indexes["variable "+variable.Path] = variable.ModifyIndex
	}
	for _, token := range list(c, nomad.ACLTokens().List) {
		indexes["token "+token.AccessorID] = token.ModifyIndex
	}
	for _, allocation := range list(c, nomad.Allocations().List) {
		indexes["allocation "+allocation.ID] = allocation.CreateIndex
	}
	for _, volume := range list(c, nomad.CSIVolumes().List) {
		indexes["volume "+volume.ID] = volume.CreateIndex
	}
	return fmt.Sprint(indexes)
}
