package userdata

import (
	"encoding/base64"
	"errors"
	"io"
	"math/rand/v2"
	"mime"
	mimeparts "mime/multipart"
	"net/mail"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const token = "${TfToken[TOKEN.1]}"

func exampleJoin() *Join {
	return &Join{
		ClusterName: "demo", Endpoint: "https://api.example", CertificateAuthority: "Q0E=",
		ServiceCidr: "172.20.0.0/16", DNSAddress: "172.20.0.10",
		Labels: map[string]string{"team": "ml", "example.com/spot": "true"},
		Taints: []Taint{{"gpu", "yes", "NoSchedule"}, {"gpu", "", "NoExecute"}},
	}
}

// renderedParts reads a node's user data back with the parser that nodeadm uses.
func renderedParts(t *testing.T, node Node) []part {
	t.Helper()
	document, problem := AL2023(node)
	if problem != nil {
		t.Fatal(problem)
	}
	message, err := mail.ReadMessage(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	mediaType, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil || mediaType != "multipart/mixed" || len(parameters["boundary"]) > 70 {
		t.Fatalf("the document is %s %v (%v)", mediaType, parameters, err)
	}
	var parts []part
	for reader := mimeparts.NewReader(message.Body, parameters["boundary"]); ; {
		next, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return parts
		} else if err != nil {
			t.Fatal(err)
		}
		var body io.Reader = next
		if next.Header.Get("Content-Transfer-Encoding") == "base64" {
			body = base64.NewDecoder(base64.StdEncoding, next)
		}
		content, err := io.ReadAll(body)
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, part{next.Header.Get("Content-Type"), string(content)})
	}
}

func TestAL2023SelfManaged(t *testing.T) {
	parts := renderedParts(t, Node{Join: exampleJoin(), MaxPods: 110, DrainsItself: true, Extra: "#!/bin/sh\ntrue"})
	if len(parts) != 3 {
		t.Fatalf("got %q", parts)
	}
	want := part{"application/node.eks.aws", `apiVersion: "node.eks.aws/v1alpha1"
kind: "NodeConfig"
spec:
  cluster:
    apiServerEndpoint: "https://api.example"
    certificateAuthority: "Q0E="
    cidr: "172.20.0.0/16"
    name: "demo"
  kubelet:
    config:
      maxPods: 110
    flags:
      - "--node-labels=example.com/spot=true,team=ml"
      - "--register-with-taints=gpu=yes:NoSchedule,gpu:NoExecute"
`}
	if diff := cmp.Diff(want, parts[0], cmp.AllowUnexported(part{})); diff != "" {
		t.Error(diff)
	}
	drain := parts[1]
	if drain.mediaType != "text/x-shellscript" || !strings.HasPrefix(drain.body, "#!/bin/bash\nCLUSTER_NAME='demo'\nAPI_SERVER='https://api.example'\nset ") {
		t.Errorf("the drain script is %q", drain)
	}
	if len(drain.body) > 3*1024 || strings.Contains(drain.body, "# ") {
		t.Errorf("the drain script takes %d of user data's 16 KiB, and must have no comments", len(drain.body))
	}
	if parts[2].body != "#!/bin/sh\ntrue" {
		t.Errorf("the user's part must come last, got %q", parts[2])
	}
}

func TestAL2023Managed(t *testing.T) {
	if document, problem := AL2023(Node{}); document != "" || problem != nil {
		t.Errorf("with nothing to say, got %q, %v", document, problem)
	}
	parts := renderedParts(t, Node{MaxPods: 58})
	if len(parts) != 1 || !strings.HasSuffix(parts[0].body, "spec:\n  kubelet:\n    config:\n      maxPods: 58\n") {
		t.Errorf("EKS adds the cluster, so only the limit belongs in %q", parts)
	}
}

func TestAL2023KindsOfExtra(t *testing.T) {
	for extra, want := range map[string]string{
		"#!/bin/sh\n# no more /etc/eks/bootstrap.sh\necho " + token: "text/x-shellscript",
		"#cloud-config\r\npackages: [git]\r\n":                      "text/cloud-config",
		"---\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig":  "application/node.eks.aws",
	} {
		if parts := renderedParts(t, Node{Extra: extra}); len(parts) != 1 || parts[0] != (part{want, extra}) {
			t.Errorf("got %q, want %s", parts, want)
		}
	}
	for extra, want := range map[string]string{
		"#!/bin/sh\n/etc/eks/bootstrap.sh demo": "bootstrap.sh",
		"#!/bin/sh\necho é " + token:            "both a token",
		"echo hello":                            "is not a script",
		"#cloud-config-archive\n[]":             "is not a script",
		"apiVersion: v1\nkind: NodeConfig":      "is not a script",
	} {
		if _, problem := AL2023(Node{Extra: extra}); problem == nil || !strings.Contains(problem.What, want) {
			t.Errorf("%q: got %v, want %q", extra, problem, want)
		}
	}
}

func TestAL2023KeepsScriptsByteForByte(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{
		"\n", "\n", "\r", "\r\n", "\n--DRYDOCK", "\n--DRYDOCK1", "--", strings.Repeat("X", 80), "Content-Type: text/plain",
		"${HOME}", "%{", `"`, `\`, "=", " ", "\t", "\x00", "\xff", "é",
	}
	alteredByCloudInit := regexp.MustCompile(`[^ -~\n\t]`)
	for range 500 {
		script := "#!/bin/sh\n"
		for range random.IntN(8) {
			script += pieces[random.IntN(len(pieces))]
		}
		node := Node{MaxPods: 1, Extra: script}
		if parts := renderedParts(t, node); len(parts) != 2 || parts[1].body != script {
			t.Fatalf("%q came out as %q", script, parts)
		}
		if document, _ := AL2023(node); alteredByCloudInit.MatchString(document) {
			t.Fatalf("%q is not encoded", script)
		}
	}
}
