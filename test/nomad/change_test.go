//go:build rehearsal

package nomad_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/test/synth"
)

// As an instance refresh does it: the next step waits for the hook of the last.
func TestReplacingEveryServerKeepsTheQuorumAndTheState(t *testing.T) {
	for _, size := range []int{1, 3} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			c := startCluster(t, size, 0)
			c.apply(c.withoutSample())
			before := c.indexes()
			for range size {
				old, fresh := c.servers[0], c.launchServer()
				c.must(fresh.Boot(t.Context()))
				c.requireVoters(size + 1)
				c.servers = append(c.servers[1:], fresh)
				c.must(old.Retire(t.Context()))
				if !c.completed("join", fresh) || !c.completed("leave", old) {
					t.Fatal("a hook was not completed")
				}
				c.apply(c.withoutSample()) // SSM runs it when a server comes online; it waits for a leader
				c.requireVoters(size)
			}
			if after := c.indexes(); after != before {
				t.Errorf("the cluster's state changed from\n%s to\n%s", before, after)
			}
		})
	}
}

func (c *cluster) withoutSample() nomadscript.Setup {
	setup := c.withCache("fsap-00000001")
	setup.SampleVolume = ""
	return setup
}

func TestTheClusterFollowsTheConfiguration(t *testing.T) {
	c := startCluster(t, 1, 1)
	site, err := os.ReadFile(synth.Root("examples", "jobs", "site.nomad.hcl"))
	c.must(err)
	const elsewhere = "job \"night/ly\" {\n namespace = \"batch\"\n group \"g\" {\n task \"t\" {\n driver = \"docker\"\n config {\n image = \"a:1\"\n }\n }\n }\n}"
	setup := c.withCache("fsap-00000001")
	setup.Volumes["site"], setup.Jobs = nomadscript.VolumeSpec("site", "fs-00000001", "fsap-00000002"), []nomadscript.Job{{Text: site}, {Text: []byte(elsewhere)}}
	c.apply(setup)
	submission, _, err := c.nomad().Jobs().Submission("site", 0, nil)
	c.must(err)
	if submission.Source != string(site) {
		t.Errorf("the job reached Nomad as:\n%s", submission.Source)
	}
	_, err = c.servers[0].RunScript(t.Context(), `sed 's/^ namespace.*//; s/night.ly/theirs/' <<<"$JOB" | nomad job run -detach -`,
		"JOB="+elsewhere, "NOMAD_ADDR="+c.servers[0].URL(), "NOMAD_CACERT=etc/nomad.d/ca.pem", "NOMAD_TOKEN="+c.operator().Token)
	c.must(err)
	stopped := func(job string) bool { return *c.job("default", job).Stop }

	invalid := setup
	invalid.Jobs = []nomadscript.Job{{Text: site}, {Text: []byte(strings.Replace(elsewhere, "driver", "user", 1))}}
	if said, err := c.servers[0].RunScript(t.Context(), script(invalid, "apply")); err == nil || !strings.Contains(said, "Missing task driver") {
		t.Errorf("Nomad's verdict on an invalid job is not passed on: %s", said)
	}

	t.Log("two jobs and a volume leave, and the sample's volume gets another access point")
	c.apply(c.withCache("fsap-00000003"))
	volume := c.volume("cache")
	if volume.ExternalID != "fs-00000001::fsap-00000003" || !nomadhost.Claims("sample-redis", volume) {
		t.Errorf("the volume is %+v", volume)
	}
	if !stopped("site") || !*c.job("batch", "night/ly").Stop || len(list(c, c.nomad().CSIVolumes().List)) != 1 {
		t.Error("what left the configuration is still there")
	}

	t.Log("certificates are renewed, as in a new month")
	clear(c.versions)
	for _, m := range append(c.servers, c.clients...) {
		old, err := m.ReadFile("etc/nomad.d/cert.pem")
		c.must(err)
		c.must(m.Step(t.Context(), "renew"))
		c.must(m.Step(t.Context(), "join"))
		if now, _ := m.ReadFile("etc/nomad.d/cert.pem"); bytes.Equal(old, now) {
			t.Errorf("%s has its old certificate", m.ID)
		}
	}

	t.Log("EFS leaves")
	c.apply(nomadscript.Setup{Region: machine.Region, OperatorSecret: "operator", Clients: 1})
	if !stopped("aws-efs") || !stopped("sample-redis") || len(list(c, c.nomad().CSIVolumes().List))+len(list(c, c.nomad().Variables().List)) != 0 {
		t.Error("something of ours is left")
	}
	if stopped("theirs") {
		t.Fatal("a job that is not ours was stopped")
	}

	t.Log("the client drains before it goes")
	c.must(c.clients[0].Retire(t.Context()))
	if nodes := list(c, c.nomad().Nodes().List); nodes[0].SchedulingEligibility != "ineligible" {
		t.Errorf("the client did not drain: %+v", nodes[0])
	}
}
