package charts_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/internal/rehearsal/charts"
)

func get(t *testing.T, address string) io.Reader {
	t.Helper()
	response, err := http.Get(address) //nolint:bodyclose // the cleanup does
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response.Body
}

// pull does as Helm does, and returns the version on offer and the names of the chart's files.
func pull(t *testing.T, repository *charts.Repository, chart, version string) (offered string, files []string) {
	t.Helper()
	expression, _ := repository.Redirect("null", "null", "null")
	base := regexp.MustCompile(`http://[\d.:]+`).FindString(expression)
	text, _ := io.ReadAll(get(t, base+"/index.yaml?"+url.Values{"repository": {"oci://charts.invalid"}, "chart": {chart}, "version": {version}}.Encode()))
	var index struct {
		Entries map[string][]struct {
			Version string
			URLs    []string
		}
	}
	if err := yaml.Unmarshal(text, &index); err != nil || len(index.Entries[chart]) != 1 {
		t.Fatalf("the index is %s: %v", text, err)
	}
	unzipped, err := gzip.NewReader(get(t, index.Entries[chart][0].URLs[0]))
	if err != nil {
		t.Fatal(err)
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return index.Entries[chart][0].Version, files
		} else if err != nil {
			t.Fatal(err)
		}
		files = append(files, path.Base(header.Name))
	}
}

func TestTheRepositoryStandsInForAnyChart(t *testing.T) {
	supplier := &charts.Supplier{WorkDir: t.TempDir()}
	supplier.Expect([]byte("apiVersion: toys.example.com/v1\nkind: Widget\n---\napiVersion: networking.k8s.io/v1\nkind: Ingress\n---\napiVersion: karpenter.sh/v1\nkind: NodePool"))
	supplier.Expect([]byte(`manifest = { apiVersion = "own.example.com/v1", kind = "Gadget" }` + "\nkind: CustomResourceDefinition\nspec:\n  group: own.example.com"))
	repository, err := supplier.Serve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for asked, want := range map[string]string{"v1.2.3-rc.1": "v1.2.3-rc.1", "~> 2.4": "2.4.0", "*": "0.0.0"} {
		offered, files := pull(t, repository, "toys", asked)
		if slices.Sort(files); offered != want || !slices.Equal(files, []string{"Chart.yaml", "standin.yaml", "widgets.toys.example.com.yaml"}) {
			t.Errorf("for %s it offers %s, with %v", asked, offered, files)
		}
	}
	if _, files := pull(t, repository, "karpenter", "1.6.0"); !slices.Contains(files, "ec2nodeclasses.karpenter.k8s.aws.yaml") {
		t.Errorf("Karpenter's stand-in has %v", files)
	}
	if slices.ContainsFunc(supplier.Supplies(), func(s charts.Supply) bool { return s.Rendered }) || len(supplier.Supplies()) != 4 {
		t.Errorf("the supplies are %+v", supplier.Supplies())
	}
}
