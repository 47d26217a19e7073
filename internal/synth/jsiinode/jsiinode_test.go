package jsiinode_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/drydock/drydock/internal/synth/jsiinode"
	"github.com/drydock/drydock/test/synth"
)

func TestTheKernelRunsInOneProcessWithTheUsersOptions(t *testing.T) {
	t.Setenv("NODE_OPTIONS", "--title=users-own")
	jsiinode.Start()
	defer jsii.Close()
	if left := os.Getenv("NODE_OPTIONS"); left != "--title=users-own" {
		t.Errorf("other programs would get NODE_OPTIONS=%s", left)
	}
	nodes, err := (&process.Process{Pid: int32(os.Getpid())}).Children()
	if err != nil || len(nodes) != 1 {
		t.Fatalf("started %v, %v", nodes, err)
	}
	if name, _ := nodes[0].Name(); name != "users-own" {
		t.Errorf("Node.js is called %q, and so did not get the user's options", name)
	}
	if relayedTo, _ := nodes[0].Children(); len(relayedTo) > 0 {
		t.Error("Node.js started a second process, so preload.mjs no longer fits jsii")
	}
}

func TestCDKTFStillZipsAnAsset(t *testing.T) {
	jsiinode.Start()
	defer jsii.Close()
	out := synth.Constructs(t, func(stack cdktf.TerraformStack) error {
		cdktf.NewTerraformAsset(stack, new("jobs"), &cdktf.TerraformAssetConfig{Path: new(synth.Root("examples", "jobs")), Type: cdktf.AssetType_ARCHIVE})
		return nil
	})
	archives, _ := filepath.Glob(filepath.Join(out.Dir, "stacks", "stack", "assets", "*", "*", "archive.zip"))
	if len(archives) != 1 {
		t.Fatalf("got %v", archives)
	}
	archive, err := zip.OpenReader(archives[0])
	synth.Must(t, err)
	defer archive.Close()
	if len(archive.File) == 0 {
		t.Error("the archive is empty")
	}
}
