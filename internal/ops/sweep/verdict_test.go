package sweep

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

var target = Target{Account: "111122223333", Cluster: "demo", VpcID: "vpc-1", KeepGroups: []string{"kept"}}

const (
	owned      = "kubernetes.io/cluster/demo=owned"
	controller = "elbv2.k8s.aws/cluster=demo"
	neighbours = "kubernetes.io/cluster/demo-2=owned"
	terraforms = "drydock:cluster=demo"
)

func parse(text string) (tags, []types.Tag) {
	byKey := tags{}
	var list []types.Tag
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		byKey[key], list = value, append(list, types.Tag{Key: &key, Value: &value})
	}
	return byKey, list
}

func group(id, tagText string, admits ...string) types.SecurityGroup {
	g := types.SecurityGroup{GroupId: &id, GroupName: &id}
	_, g.Tags = parse(tagText)
	for _, other := range admits {
		g.IpPermissions = append(g.IpPermissions, types.IpPermission{IpProtocol: new("-1"), UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: &other}}})
	}
	return g
}

func free(id, description, tagText string, groups ...string) types.NetworkInterface {
	eni := types.NetworkInterface{NetworkInterfaceId: &id, Description: &description, OwnerId: &target.Account, Status: types.NetworkInterfaceStatusAvailable}
	_, eni.TagSet = parse(tagText)
	for _, id := range groups {
		eni.Groups = append(eni.Groups, types.GroupIdentifier{GroupId: &id})
	}
	return eni
}

func on(instance string, eni types.NetworkInterface) types.NetworkInterface {
	eni.Status, eni.Attachment = types.NetworkInterfaceStatusInUse, &types.NetworkInterfaceAttachment{InstanceId: &instance}
	return eni
}

func awss(eni types.NetworkInterface) types.NetworkInterface {
	eni.Status, eni.RequesterManaged = types.NetworkInterfaceStatusInUse, new(true)
	return eni
}

func balancer(name, tagText string, groups ...string) balancing {
	b := balancing{kind: "application load balancer", name: name, arn: "arn:aws:elasticloadbalancing:r:a:loadbalancer/app/" + name + "/1", groups: groups}
	b.tags, _ = parse(tagText)
	return b
}

func ids(things []thing) string {
	var list []string
	for _, item := range things {
		if item.kind == "rule of" {
			item.id += "<" + item.note[strings.LastIndex(item.note, " ")+1:]
		}
		list = append(list, item.id)
	}
	return strings.Join(list, " ")
}

func TestVerdicts(t *testing.T) {
	type (
		groups     = []types.SecurityGroup
		interfaces = []types.NetworkInterface
	)
	protected := balancer("protected", controller, "front")
	protected.protected = true
	anotherAccounts := awss(free("theirs", "ELB app/theirs/1", ""))
	anotherAccounts.OwnerId = new("999999999999")

	for name, c := range map[string]struct {
		survey
		leftovers, fading, held, others string
	}{
		"only the exact name, and only its owner": {
			survey: survey{balancers: []balancing{
				balancer("a", owned), balancer("b", controller), balancer("c", "KubernetesCluster=demo"),
				balancer("longer", neighbours), balancer("shorter", "elbv2.k8s.aws/cluster=dem"), balancer("both", owned+" "+neighbours),
				balancer("shared", "kubernetes.io/cluster/demo=shared"), balancer("stack", owned+" aws:cloudformation:stack-name=s"), balancer("plain", ""),
			}},
			leftovers: "a b c", others: "longer shorter both shared stack plain",
		},
		"groups that refer to each other lose their rules first, and Terraform's stay": {
			survey: survey{groups: groups{
				group("a", controller, "b", "a", "nodes"), group("b", owned, "a"), group("nodes", owned+" "+terraforms, "a", "other"),
				group("kept", owned), group("default", owned), group("other", neighbours),
			}},
			leftovers: "a<b b<a nodes<a a b", others: "nodes kept other",
		},
		"a stranger's rule holds a group, which then keeps its own rules": {
			survey:    survey{groups: groups{group("a", controller, "b"), group("b", controller), group("c", controller, "a"), group("database", "", "a")}},
			leftovers: "c", held: "a b", others: "database",
		},
		"interfaces go by their tags or their groups": {
			survey: survey{
				groups: groups{group("nodes", terraforms), group("theirs", neighbours), group("common", "")},
				interfaces: interfaces{
					free("tagged", "", "cluster.k8s.amazonaws.com/name=demo"), free("on-ours", "", "", "nodes"), free("cni", "aws-K8S-i-1", "", "nodes", "common"),
					free("eks", "Amazon EKS demo", ""),
					free("eks-2", "Amazon EKS demo-2", ""), free("users", "static address", "", "nodes", "common"), free("bare", "aws-K8S-i-2", "", "common"),
					free("their-cni", "aws-K8S-i-3", "cluster.k8s.amazonaws.com/name=demo-2", "nodes"), free("mixed", "aws-K8S-i-4", "", "nodes", "theirs"),
				},
			},
			leftovers: "tagged on-ours cni eks", others: "eks-2 users bare their-cni mixed nodes theirs common",
		},
		"what AWS is releasing is waited for, and a running instance is not": {
			survey: survey{
				stopping:  map[string]bool{"i-ending": true},
				balancers: []balancing{balancer("live", neighbours)},
				groups:    groups{group("a", owned), group("b", owned)},
				interfaces: interfaces{
					awss(free("orphan", "ELB app/deleted/1", "", "a")), awss(free("plane", "Amazon EKS demo", "", "a")), on("i-ending", free("ending", "", "", "a")),
					awss(free("serving", "ELB app/live/1", "")), anotherAccounts, on("i-running", free("running", "", "", "b")),
				},
			},
			leftovers: "a", fading: "orphan plane ending", held: "b", others: "live theirs running",
		},
		"deletion protection holds a balancer and what it uses": {
			survey: survey{
				balancers: []balancing{protected}, groups: groups{group("front", controller)},
				targetGroups: []balancing{
					{name: "used", tags: protected.tags, users: []string{protected.arn}}, {name: "unused", tags: protected.tags}, {name: "theirs"},
				},
			},
			leftovers: "unused", held: "protected used front",
		},
	} {
		v := target.judge(c.survey)
		got := [4]string{ids(v.leftovers), ids(v.fading), ids(v.held), ids(v.others)}
		if want := [4]string{c.leftovers, c.fading, c.held, c.others}; got != want {
			t.Errorf("%s: leftovers, fading, held and others\ngot  %q\nwant %q", name, got, want)
		}
	}
}

func TestBlockersAreNamedWithTheirOwners(t *testing.T) {
	endpoint := awss(free("eni-1", "VPC Endpoint Interface vpce-1\x1b[2J", "", "sg-1"))
	endpoint.InterfaceType = "vpc_endpoint"
	got := lines(target.judge(survey{
		balancers:  []balancing{balancer("web", neighbours)},
		interfaces: []types.NetworkInterface{endpoint, on("i-1", free("eni-2", "", ""))},
		groups:     []types.SecurityGroup{group("sg-1", "GuardDutyManaged=true")},
	}).others)
	const want = `  application load balancer web (owner: cluster demo-2)
  network interface eni-1 (VPC Endpoint Interface vpce-1 [2J; owner: vpc_endpoint)
  network interface eni-2 (owner: instance i-1)
  security group sg-1 (sg-1; owner: GuardDuty)
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
