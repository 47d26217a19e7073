//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/hashicorp/nomad/api"
	"golang.org/x/sync/errgroup"

	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/synth/nomadscript"
)

// operated is testdata/nomad-team, deployed.
type operated struct {
	*testing.T
	*strict
}

func (o operated) operator() (operator nomadhost.Operator) {
	for _, secret := range answered(o.Secrets.ListSecrets(o.Context(), nil)).SecretList {
		if strings.Contains(*secret.Name, "/operator-") {
			value := answered(o.Secrets.GetSecretValue(o.Context(), &secretsmanager.GetSecretValueInput{SecretId: secret.ARN}))
			must(o.T, json.Unmarshal([]byte(*value.SecretString), &operator))
		}
	}
	return operator
}

// servers leaves out those that their group has let go.
func (o operated) servers() (machines []*nomadhost.Machine) {
	var present []string
	for _, instance := range answered(o.AutoScaling.DescribeAutoScalingInstances(o.Context(), nil)).AutoScalingInstances {
		present = append(present, *instance.InstanceId)
	}
	return slices.DeleteFunc(o.Fleet().Tagged(nomadscript.ServerTag), func(m *nomadhost.Machine) bool { return !slices.Contains(present, m.ID) })
}

func (o operated) nomad() *api.Client { return answered(o.servers()[0].API(o.operator())) }

func (o operated) clientOf(pool string) (*nomadhost.Machine, *api.NodeListStub) {
	nodes, _, err := o.nomad().Nodes().List(nil)
	must(o.T, err)
	for _, node := range nodes {
		for _, m := range o.Fleet().Tagged("drydock:nomad-client") {
			if node.NodePool == pool && node.Name == m.ID {
				return m, node
			}
		}
	}
	return nil, nil
}

// runSnapshots runs that document on every server, as its association and restore_command do.
func (o operated) runSnapshots(parameters map[string][]string) error {
	var runs errgroup.Group
	for _, document := range answered(o.SSM.ListDocuments(o.Context(), nil)).DocumentIdentifiers {
		for _, m := range o.servers() {
			if strings.Contains(*document.Name, "-snapshots-") {
				runs.Go(func() error { return o.Fleet().RunCommand(o.Context(), m.ID, *document.Name, parameters) })
			}
		}
	}
	return runs.Wait()
}

func TestANomadClusterIsUpgradedAndRestored(t *testing.T) {
	t.Parallel()
	session, platform, _ := openSession(t, "testdata/nomad-team/drydock.yaml", rehearsal.Options{DeployOnly: true, Out: t.Output()})
	o := operated{t, &strict{Session: session, Clients: session.Stage.AWS, platform: platform}}
	must(t, o.deploy(t, "", nil))
	o.runsTheJobInItsPoolWithItsValues()
	o.drainsSpotOnItsNotice()

	delete(platform.Nomad.ACLPolicies, "report")
	platform.Nomad.Jobs, platform.Nomad.JobVariables = nil, nil
	writes := o.replacesTheServersUnderWrites()
	job, _, err := o.nomad().Jobs().Info("report", &api.QueryOptions{Namespace: "reports"})
	policies, _, policiesErr := o.nomad().ACLPolicies().List(nil)
	if must(t, errors.Join(err, policiesErr)); !*job.Stop || len(policies) != 1 {
		t.Errorf("what left the configuration is still there: stopped is %t, with %d policies", *job.Stop, len(policies))
	}
	o.restoresOntoANewCluster(writes)
}

func (o operated) runsTheJobInItsPoolWithItsValues() {
	inReports := &api.QueryOptions{Namespace: "reports"}
	job, _, err := o.nomad().Jobs().Info("report", inReports)
	if must(o.T, err); job.Meta["greeting"] != `$(id) %{if} {{ x }} "é"` {
		o.Errorf("the greeting became %q", job.Meta["greeting"])
	}
	batch, _ := o.clientOf("batch")
	comesTo(o.T, "", func() error {
		allocations, _, err := o.nomad().Jobs().Allocations("report", false, inReports)
		if err == nil && len(slices.DeleteFunc(allocations, func(a *api.AllocationListStub) bool { return a.NodeName != batch.ID || a.ClientStatus != "running" })) != 2 {
			return errors.New("two allocations do not run in the pool")
		}
		return err
	})
}

func (o operated) drainsSpotOnItsNotice() {
	batch, _ := o.clientOf("batch")
	batch.Interrupt()
	must(o.T, batch.Step(o.Context(), "leave")) // which waits for ever if it does not see the notice
	if _, node := o.clientOf("batch"); node.LastDrain == nil || node.SchedulingEligibility != "ineligible" {
		o.Errorf("the client did not drain: %+v", node)
	}
}

// replacesTheServersUnderWrites returns how many variables were written, through a client's agent and with no second try.
func (o operated) replacesTheServersUnderWrites() (writes int) {
	client, _ := o.clientOf("default")
	old, variables := o.servers(), answered(client.API(o.operator())).Variables()
	deployed := make(chan struct{})
	var writer errgroup.Group
	writer.Go(func() error {
		for ; ; writes++ {
			select {
			case <-deployed:
				return nil
			case <-time.After(200 * time.Millisecond):
			}
			if _, _, err := variables.Create(&api.Variable{Path: fmt.Sprint("writes/", writes), Items: api.VariableItems{"n": fmt.Sprint(writes)}}, nil); err != nil {
				return fmt.Errorf("write %d: %w", writes, err)
			}
		}
	})
	o.platform.Nomad.Servers.DiskGiB = 60
	err := o.deploy(o.T, "nomad", nil)
	close(deployed)
	must(o.T, errors.Join(err, writer.Wait()))
	o.Logf("%d writes succeeded during the deploy", writes)

	now := o.servers()
	voters, leaders := nomadhost.Quorum(answered(o.nomad().Operator().RaftGetConfiguration(nil)))
	if len(now) != 3 || voters != 3 || leaders != 1 || slices.ContainsFunc(now, func(m *nomadhost.Machine) bool { return slices.Contains(old, m) }) {
		o.Errorf("%d servers run, with %d voters and %d leaders, or one is old", len(now), voters, leaders)
	}
	o.hasWrites(writes)
	return writes
}

func (o operated) hasWrites(writes int) {
	kept, _, err := o.nomad().Variables().PrefixList("writes/", nil)
	if must(o.T, err); len(kept) != writes || writes < 10 {
		o.Errorf("%d of %d writes are there", len(kept), writes)
	}
	comesTo(o.T, "", func() error { // which takes the key that encrypted it
		_, _, err := o.nomad().Variables().Read("writes/0", nil)
		return err
	})
}

func (o operated) restoresOntoANewCluster(writes int) {
	reader, _, tokenErr := o.nomad().ACLTokens().Create(&api.ACLToken{Type: "client", Policies: []string{"readers"}}, nil)
	byHand := answered(o.nomad().Jobs().ParseHCL("job \"by-hand\" {\n group \"g\" {\n task \"t\" {\n driver = \"docker\"\n config {\n image = \"a:1\"\n }\n }\n }\n}", true))
	_, _, jobErr := o.nomad().Jobs().Register(byHand, nil)
	must(o.T, errors.Join(tokenErr, jobErr, o.runSnapshots(nil)))
	bucket := answered(o.S3.ListBuckets(o.Context(), nil)).Buckets[0].Name
	saved := answered(o.S3.ListObjectsV2(o.Context(), &s3.ListObjectsV2Input{Bucket: bucket})).Contents
	oldToken := o.operator().Token

	answered(o.Driver.Destroy(o.Context(), "nomad"))
	o.platform.Nomad.Servers.Count, o.platform.Nomad.NodePools, o.platform.Nomad.Ingress = new(1), nil, nil
	must(o.T, o.deploy(o.T, "nomad", nil))
	if _, _, err := o.nomad().Jobs().Info("by-hand", nil); err == nil || o.operator().Token == oldToken {
		o.Fatal("the cluster is not a new one")
	}
	restore := func(key string) error {
		return o.runSnapshots(map[string][]string{"action": {"restore"}, "snapshot": {key}})
	}
	failsWith(o.T, restore("absent.snap"), "nothing has changed")
	must(o.T, restore(*saved[len(saved)-1].Key))

	o.hasWrites(writes)
	asReader := answered(o.servers()[0].API(nomadhost.Operator{CA: o.operator().CA, Token: reader.SecretID}))
	if _, _, err := asReader.Jobs().Register(byHand, nil); !nomadhost.Forbidden(err) {
		o.Errorf("the old reader may write: %v", err)
	}
	runs := func() error {
		client, _ := o.clientOf("default")
		allocations, _, err := asReader.Jobs().Allocations("by-hand", false, nil)
		if err == nil && (client == nil || !slices.ContainsFunc(allocations, func(a *api.AllocationListStub) bool { return a.NodeName == client.ID && a.ClientStatus == "running" })) {
			return errors.New("the restored job does not run on the new client")
		}
		return err
	}
	// The old clients get five minutes to come back after a change of leader.
	comesToWithin(o.T, 8*time.Minute, "", runs)
}
