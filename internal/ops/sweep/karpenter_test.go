package sweep

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

func TestOnlyWhatKarpenterLaunchedForTheClusterIsEnded(t *testing.T) {
	tagSet := func(text string) string {
		var items strings.Builder
		byKey, _ := parse(text)
		for key, value := range byKey {
			fmt.Fprintf(&items, "<item><key>%s</key><value>%s</value></item>", key, value)
		}
		return "<tagSet>" + items.String() + "</tagSet>"
	}
	instance := func(id, vpc, tagText string) string {
		return "<item><instanceId>" + id + "</instanceId><vpcId>" + vpc + "</vpcId>" + tagSet(tagText) + "</item>"
	}
	const class, own = " " + nodeClassTag + "=general", "kubernetes.io/cluster/demo=owned"
	answers := map[string]string{
		"DescribeInstances": "<reservationSet><item><instancesSet>" + instance("i-launched", "vpc-1", own+class) + instance("i-group", "vpc-1", own) +
			instance("i-neighbour", "vpc-1", neighbours+class) + instance("i-elsewhere", "vpc-2", own+class) + "</instancesSet></item></reservationSet>",
		"DescribeLaunchTemplates": "<launchTemplates><item><launchTemplateId>lt-launched</launchTemplateId>" + tagSet(own+class) + "</item>" +
			"<item><launchTemplateId>lt-neighbour</launchTemplateId>" + tagSet(neighbours+class) + "</item></launchTemplates>",
	}
	var ended []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if id := r.FormValue("InstanceId.1") + r.FormValue("LaunchTemplateId"); id != "" {
			ended = append(ended, r.FormValue("Action")+" "+id)
		}
		fmt.Fprintf(w, "<%[1]sResponse>%s</%[1]sResponse>", r.FormValue("Action"), answers[r.FormValue("Action")])
	}))
	defer server.Close()
	s := &Sweeper{Target: Target{Cluster: "demo", VpcID: "vpc-1"}, AWS: awsclient.Local(server.URL, "us-west-2")}
	found := survey{stopping: map[string]bool{}}
	if err := s.surveyKarpenter(t.Context(), &found); err != nil {
		t.Fatal(err)
	}
	for _, item := range s.judge(found).leftovers {
		if err := item.remove(t.Context(), s.AWS); err != nil {
			t.Error(err)
		}
	}
	if got := strings.Join(ended, ", "); got != "TerminateInstances i-launched, DeleteLaunchTemplate lt-launched" || !found.stopping["i-launched"] {
		t.Errorf("it has called %s, and waits for %v", got, found.stopping)
	}
}
