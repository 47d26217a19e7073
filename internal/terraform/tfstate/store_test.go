package tfstate_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

var files = map[string]string{
	"demo/here/network.tfstate": sample, "demo/here/network.tfstate.backup": sample, "demo/here/nodes.tfstate": sample[:200], "demo2/here/network.tfstate": sample,
}

func bucket(t *testing.T, name string) tfstate.Store {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fail := func(status int, code string) {
			w.WriteHeader(status)
			fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
		}
		key, ours := strings.CutPrefix(r.URL.Path, "/ours")
		switch text, found := files[strings.TrimPrefix(key, "/")]; {
		case !ours:
			fail(http.StatusNotFound, "NoSuchBucket")
		case r.URL.Query().Has("prefix"):
			fmt.Fprint(w, "<ListBucketResult>")
			for key := range files {
				if strings.HasPrefix(key, r.URL.Query().Get("prefix")) {
					fmt.Fprintf(w, "<Contents><Key>%s</Key></Contents>", key)
				}
			}
			fmt.Fprint(w, "</ListBucketResult>")
		case found:
			fmt.Fprint(w, text)
		default:
			fail(http.StatusNotFound, "NoSuchKey")
		}
	}))
	t.Cleanup(server.Close)
	return tfstate.Bucket{Client: s3.New(s3.Options{BaseEndpoint: &server.URL, UsePathStyle: true}), Name: name, Region: "us-west-2"}
}

func TestBothStoresReadAlike(t *testing.T) {
	folder := tfstate.Folder(t.TempDir())
	for key, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(folder.Where(key)), 0o700), os.WriteFile(folder.Where(key), []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, store := range []tfstate.Store{folder, bucket(t, "ours")} {
		for key, holds := range map[string]bool{"demo/here/network.tfstate": true, "demo/here/cluster.tfstate": false} {
			if state, err := store.Read(t.Context(), key); err != nil || state.Holds() != holds {
				t.Errorf("%s holds %v: %v", store.Where(key), state.Holds(), err)
			}
		}
		const damaged = "demo/here/nodes.tfstate"
		if _, err := store.Read(t.Context(), damaged); err == nil || !strings.Contains(err.Error(), store.Where(damaged)+": it is cut short") {
			t.Errorf("%s gives %v", store.Where(damaged), err)
		}
		keys, err := store.List(t.Context(), "demo/")
		if slices.Sort(keys); err != nil || !slices.Equal(keys, []string{"demo/here/network.tfstate", damaged}) {
			t.Errorf("%s lists %v: %v", store.Where(""), keys, err)
		}
	}
}

func TestAMissingFolderIsEmptyAndAMissingBucketIsNot(t *testing.T) {
	if keys, err := tfstate.Folder(filepath.Join(t.TempDir(), "none")).List(t.Context(), ""); err != nil || len(keys) > 0 {
		t.Errorf("got %v, %v", keys, err)
	}
	if _, err := bucket(t, "misspelt").Read(t.Context(), "demo/here/network.tfstate"); err == nil || !strings.Contains(err.Error(), "check `state`") {
		t.Errorf("got %v", err)
	}
}
