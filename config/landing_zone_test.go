package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

const (
	someRole  = "arn:aws:iam::123456789012:role/some"
	someProxy = `nodeProxy: {url: "http://proxy.example:3128"}`
)

func identity(options string) []string { return sections("identities: {a: {" + options + "}}") }

func entry(options string) []string {
	return sections(cluster(`access: {a: {principal: "` + someRole + `", ` + options + "}}"))
}

func identityProvider(options string) []string {
	return sections(cluster(`identityProvider: {name: sso, clientId: k8s, ` + options + "}"))
}

func bundle(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "ca.pem")
	synth.Must(t, os.WriteFile(file, []byte(text), 0o600))
	return "caBundle: " + file
}

func certificate(t *testing.T) string {
	text, err := os.ReadFile(synth.Root("test", "synth", "testdata", "ca.pem"))
	synth.Must(t, err)
	return string(text)
}

func TestLandingZoneFaults(t *testing.T) {
	root, account := certificate(t), `account: "210987654321"`
	requireOneFault(t, map[string]faultCase{
		"a path's slashes":   {sections("iam: {path: platform}"), "iam.path: ...start and end it with /"},
		"AWS's path":         {sections("iam: {path: /aws-service-role/}"), "iam.path: ...reserved"},
		"a long prefix":      {sections("iam: {namePrefix: " + strings.Repeat("a", 33) + "}"), "iam.namePrefix: ...up to 32"},
		"a role as boundary": {sections("iam: {permissionsBoundary: " + someRole + "}"), "iam.permissionsBoundary: ...not an IAM policy"},
		"a blank boundary":   {sections("iam: {permissionsBoundary: }"), "iam.permissionsBoundary: is empty...no boundary"},
		"a foreign boundary": {
			sections(account, "iam: {permissionsBoundary: arn:aws:iam::123456789012:policy/b}"), "iam.permissionsBoundary: ...name alone",
		},
		"a key far away":       {sections("kmsKeyArn: arn:aws:kms:eu-west-1:123456789012:key/a"), "kmsKeyArn: ...use a key in us-west-2"},
		"a blank key":          {sections("kmsKeyArn:"), "kmsKeyArn: is empty"},
		"an id with no role":   {sections("externalId: abc"), "externalId: ...only with assumeRole"},
		"a session's name":     {sections("assumeRole: "+someRole, "sessionName: a b"), "sessionName: ...not the name of a session"},
		"the state's session":  {sections("state: {s3: {bucket: ours, sessionName: ci}}"), "state.s3.sessionName: ...only with assumeRole"},
		"a prefix that climbs": {sections("state: {s3: {bucket: ours, keyPrefix: a/../b}}"), "state.s3.keyPrefix: ...not a folder"},
		"no scheme":            {sections(`nodeProxy: {url: "proxy:3128"}`), "nodeProxy.url: ...http://proxy"},
		"a password":           {sections(`nodeProxy: {url: "http://me:secret@proxy"}`), "nodeProxy.url: holds a password"},
		"a joined list":        {sections(`nodeProxy: {url: "http://proxy", noProxy: "a,b"}`), "nodeProxy.noProxy[0]: ...one in each item"},
		"no bundle":            {sections("caBundle: none.pem"), `caBundle: "none.pem" is not a file`},
		"no certificate":       {sections(bundle(t, "hello")), "caBundle: ...holds no certificate"},
		"a key in the bundle": {
			sections(bundle(t, root+strings.ReplaceAll(root, "CERTIFICATE", "PRIVATE KEY"))), "caBundle: ...holds a PRIVATE KEY",
		},
		"a cut certificate":  {sections(bundle(t, root+root[:200])), "caBundle: ...cut short"},
		"too many for nodes": {sections(bundle(t, strings.Repeat(root, 30))), "nodeGroups.a: ...too long"},
		"too many for Nomad": {sections(bundle(t, strings.Repeat(root, 12)), "nomad: {}"), "nomad: ...too long"},
		"two proxies": {
			sections(someProxy, group(`instanceTypes: [m7i.large], max: 1, os: bottlerocket, userData: "settings.network.https-proxy = 'a'"`)),
			"nodeGroups.b.userData: ...settings.network.https-proxy",
		},
	}, false)
	requireOneFault(t, map[string]faultCase{
		"an ignored tag": {sections("tags: {org/a: b}", "ignoreTags: {prefixes: [org/]}"), `tags["org/a"]: ...also in ignoreTags`},
		"a pattern":      {sections(`ignoreTags: {keys: ["org/*"]}`), "ignoreTags.keys[0]: ...under prefixes"},
		"no prefix":      {append(identity("roleName: web"), "iam: {namePrefix: plat-}"), "identities.a.roleName: ...write plat-web"},
		"scratch": {
			sections("kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/a", "lustre: {deploymentType: SCRATCH_2}"),
			"lustre.deploymentType: ...takes no key",
		},
		"your own template": {
			sections(someProxy, group(`instanceTypes: [m7i.large], max: 1, launchTemplate: {id: lt-0123456789abcdef0, version: "1"}`)),
			"nodeGroups.b.launchTemplate: ...nodeProxy",
		},
		"the agent": {
			append(identity(""), someProxy, "network: {zones: [us-west-2a, us-west-2b], "+
				"existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}}}"),
			"nodeProxy: ...eks-auth.us-west-2.api.aws",
		},
	}, true)
}

func TestIdentityAndAccessFaults(t *testing.T) {
	const issuer = `issuerUrl: "https://sso.example"`
	requireOneFault(t, map[string]faultCase{
		"a name and an ARN":    {identity("roleName: a, roleArn: " + someRole), "identities.a.roleName: ...remove one"},
		"rights for your role": {identity("policies: [ReadOnlyAccess], roleArn: " + someRole), "identities.a.policies: ...used as it is"},
		"a target by IRSA":     {identity("binding: irsa, targetRoleArn: " + someRole), "identities.a.targetRoleArn: ...Pod Identity"},
		"another account's":    {append(identity("roleArn: "+someRole), `account: "210987654321"`), "identities.a.roleArn: ...targetRoleArn"},
		"labels on a chart's":  {identity("existing: true, labels: {a: b}"), "identities.a.labels: ...where it is created"},
		"one name twice": {
			append(identity("roleName: Web"), cluster("roleName: web")), "identities.a.roleName: ...taken by cluster.roleName",
		},
		"the CNI's account": {append(identity("namespace: kube-system, serviceAccount: aws-node"),
			"addons: {vpcCni: {binding: irsa}}"), "identities.a: ...addons.vpcCni"},
		"nodes' own role":    {sections(group(`instanceTypes: [m7i.large], max: 1, allow: [{actions: ["s3:*"], resources: ["*"]}], roleArn: ` + someRole)), "nodeGroups.b.allow: ...as it is"},
		"a type":             {entry("type: ec2_linux"), `cluster.access.a.type: ...did you mean "EC2_LINUX"`},
		"a policy for nodes": {entry("type: EC2_LINUX, policy: view"), "cluster.access.a.policy: ...EC2_LINUX"},
		"a misspelt policy":  {entry("policies: {veiw: {}}"), `cluster.access.a.policies.veiw: ...did you mean "view"`},
		"one policy twice": {entry("policy: view, policies: {AmazonEKSViewPolicy: {}}"),
			"cluster.access.a.policies.AmazonEKSViewPolicy: ...already"},
		"a blank scope": {entry("policies: {edit: {namespaces: }}"),
			"cluster.access.a.policies.edit.namespaces: is empty...whole cluster"},
		"an empty scope": {entry("policies: {edit: {namespaces: []}}"),
			"cluster.access.a.policies.edit.namespaces: is empty...whole cluster"},
		"a discovery document": {identityProvider(`issuerUrl: "https://sso.example/.well-known/openid-configuration"`),
			"cluster.identityProvider.issuerUrl: ...more than"},
		"a reserved prefix":     {identityProvider(issuer + `, groupsPrefix: "system:"`), "cluster.identityProvider.groupsPrefix: ...reserves"},
		"no required claims":    {identityProvider(issuer + ", requiredClaims: "), "cluster.identityProvider.requiredClaims: is empty"},
		"another word for last": {sections("addons: {coredns: {version: newest}}"), "addons.coredns.version: ...or latest"},
	}, false)
}

func TestTheBundleIsFoundBesideTheFile(t *testing.T) {
	file := synth.Project(t, edited("caBundle: ./certs/ca.pem"))
	synth.Must(t, os.CopyFS(filepath.Join(filepath.Dir(file), "certs"), os.DirFS(synth.Root("test", "synth", "testdata"))))
	if _, faults := config.Load(file); faults.Err() != nil {
		t.Error(faults.Err())
	}
}
