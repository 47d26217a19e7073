package providers_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	aws "github.com/drydock/drydock/internal/providers/aws/provider"
	"github.com/drydock/drydock/internal/providers/aws/vpc"
	helm "github.com/drydock/drydock/internal/providers/helm/provider"
	"github.com/drydock/drydock/internal/providers/helm/release"
	"github.com/drydock/drydock/internal/providers/kubernetes/labels"
	kubernetes "github.com/drydock/drydock/internal/providers/kubernetes/provider"
	local "github.com/drydock/drydock/internal/providers/local/provider"
	"github.com/drydock/drydock/internal/providers/local/sensitivefile"
)

func TestPackagesMatchTheList(t *testing.T) {
	list, err := os.ReadFile("types.txt")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for line := range strings.Lines(string(list)) {
		line, _, _ = strings.Cut(line, "#")
		line, _, _ = strings.Cut(line, ":")
		name, data := strings.CutPrefix(strings.TrimSpace(line), "data.")
		if name == "" {
			continue
		}
		provider, short, _ := strings.Cut(name, "_")
		if data {
			short = "data" + name
		}
		for _, pkg := range []string{strings.ReplaceAll(short, "_", ""), "provider", "jsii"} {
			want = append(want, filepath.Join(provider, pkg))
		}
	}
	slices.Sort(want)

	got, err := filepath.Glob("*/*")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(slices.Compact(want), got); diff != "" {
		t.Errorf("the bindings differ from types.txt; run `make bindings` (-listed +present):\n%s", diff)
	}
}

func TestEachProviderSynthesizes(t *testing.T) {
	defer jsii.Close()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: jsii.String(t.TempDir())})
	stack := cdktf.NewTerraformStack(app, jsii.String("all"))

	aws.NewAwsProvider(stack, jsii.String("aws"), &aws.AwsProviderConfig{})
	helm.NewHelmProvider(stack, jsii.String("helm"), &helm.HelmProviderConfig{})
	kubernetes.NewKubernetesProvider(stack, jsii.String("kubernetes"), &kubernetes.KubernetesProviderConfig{})
	local.NewLocalProvider(stack, jsii.String("local"), &local.LocalProviderConfig{})

	vpc.NewVpc(stack, jsii.String("a"), &vpc.VpcConfig{CidrBlock: jsii.String("10.0.0.0/16")})
	release.NewRelease(stack, jsii.String("b"), &release.ReleaseConfig{Name: jsii.String("hello"), Chart: jsii.String("./hello")})
	labels.NewLabels(stack, jsii.String("c"), &labels.LabelsConfig{
		ApiVersion: jsii.String("v1"),
		Kind:       jsii.String("Namespace"),
		Metadata:   &labels.LabelsMetadata{Name: jsii.String("default")},
		Labels:     &map[string]*string{"team": jsii.String("research")},
	})
	sensitivefile.NewSensitiveFile(stack, jsii.String("d"), &sensitivefile.SensitiveFileConfig{Filename: jsii.String("kubeconfig")})

	type requirement struct{ Source, Version string }
	type attributes struct {
		CidrBlock             string `json:"cidr_block"`
		Chart, Kind, Filename string
	}
	var got struct {
		Terraform struct {
			Providers map[string]requirement `json:"required_providers"`
		}
		Resource map[string]map[string]attributes
	}
	if err := json.Unmarshal([]byte(*cdktf.Testing_Synth(stack, jsii.Bool(true))), &got); err != nil {
		t.Fatal(err)
	}

	wantProviders := map[string]requirement{
		"aws":        {"hashicorp/aws", ">= 6.25.0, < 7.0.0"},
		"helm":       {"hashicorp/helm", ">= 3.1.1, < 4.0.0"},
		"kubernetes": {"hashicorp/kubernetes", ">= 2.38.0, < 4.0.0"},
		"local":      {"hashicorp/local", ">= 2.5.0, < 3.0.0"},
	}
	if diff := cmp.Diff(wantProviders, got.Terraform.Providers); diff != "" {
		t.Errorf("required providers (-want +got):\n%s", diff)
	}
	wantResources := map[string]map[string]attributes{
		"aws_vpc":              {"a": {CidrBlock: "10.0.0.0/16"}},
		"helm_release":         {"b": {Chart: "./hello"}},
		"kubernetes_labels":    {"c": {Kind: "Namespace"}},
		"local_sensitive_file": {"d": {Filename: "kubeconfig"}},
	}
	if diff := cmp.Diff(wantResources, got.Resource); diff != "" {
		t.Errorf("resources (-want +got):\n%s", diff)
	}
}
