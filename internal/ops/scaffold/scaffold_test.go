package scaffold_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/scaffold"
)

func TestEveryKindLoadsInEveryKindOfRegion(t *testing.T) {
	zones := map[string]string{
		"us-east-1": "use1-az1 use1-az2 use1-az4", "us-west-1": "usw1-az1 usw1-az3", "ap-southeast-2": "apse2-az1 apse2-az2 apse2-az3",
		"us-gov-west-1": "usgw1-az1 usgw1-az2 usgw1-az3", "cn-northwest-1": "cnnw1-az1 cnnw1-az2 cnnw1-az3",
	}
	for _, kind := range scaffold.Kinds() {
		for region, want := range zones {
			dir := t.TempDir()
			if _, err := (scaffold.Project{Kind: kind, Name: "demo", Region: region, Allow: "203.0.113.7/32"}).Write(dir); err != nil {
				t.Fatal(err)
			}
			platform, faults := config.Load(filepath.Join(dir, "drydock.yaml"))
			if faults.Err() != nil {
				t.Errorf("%s in %s: %v", kind, region, faults.Err())
			} else if got := strings.Join(platform.Network.Zones, " "); got != want {
				t.Errorf("%s in %s has the zones %s", kind, region, got)
			}
		}
	}
}

func TestANewProjectAdmitsNobodyAndSaysSo(t *testing.T) {
	dir := t.TempDir()
	if _, err := (scaffold.Project{Kind: "eks", Name: "demo", Region: "us-west-2"}).Write(dir); err != nil {
		t.Fatal(err)
	}
	platform, faults := config.Load(filepath.Join(dir, "drydock.yaml"))
	if faults.Err() != nil || fmt.Sprint(platform.Cluster.PublicAccessCidrs) != "[192.0.2.1/32]" || !strings.Contains(fmt.Sprint(faults), "before you deploy") {
		t.Errorf("got %v and %q", platform, faults)
	}
}

func TestItLosesNothing(t *testing.T) {
	dir, project := t.TempDir(), scaffold.Project{Kind: "eks", Name: "demo", Region: "us-west-2", Allow: "0.0.0.0/0"}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(".gitignore", "mine")
	write("cdktf.json", "{}")
	_, err := project.Write(dir)
	if files, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "cdktf.json exists") || len(files) != 2 {
		t.Fatalf("got %v and %v", err, files)
	}
	if err := os.Remove(filepath.Join(dir, "cdktf.json")); err != nil {
		t.Fatal(err)
	}
	_, err = project.Write(dir)
	if ignored, _ := os.ReadFile(filepath.Join(dir, ".gitignore")); err != nil || !strings.HasPrefix(string(ignored), "mine\n") || !strings.Contains(string(ignored), "\n.state/\n") {
		t.Errorf("got %v and %q", err, ignored)
	}
}

func TestNameFor(t *testing.T) {
	for dir, want := range map[string]string{"/x/My Platform_2": "my-platform-2", "/": "platform", "/x/日本": "platform", "/x/" + strings.Repeat("ab-", 20): "ab-ab-ab-ab-ab-ab-ab-ab"} {
		if got := scaffold.NameFor(dir); got != want {
			t.Errorf("%s: got %s", dir, got)
		}
	}
}
