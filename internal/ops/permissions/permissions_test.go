package permissions

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

func derive(t *testing.T, yaml string, output synth.Output) Policies {
	t.Helper()
	platform, faults := config.Load(synth.Project(t, yaml))
	synth.Must(t, faults.Err())
	model, err := tfmodel.Load(output.Dir)
	synth.Must(t, err)
	return Derive(platform, model)
}

func actionsIn(documents []Document) (all []string) {
	for _, document := range documents {
		for _, statement := range document.Statement {
			all = append(all, statement.Action...)
		}
	}
	return all
}

func exists(action string) bool {
	prefix, name, _ := strings.Cut(action, ":")
	service, _ := upstream.IamServiceOf(prefix)
	return slices.ContainsFunc(service, func(group upstream.IamActions) bool { return slices.Contains(group.Names, name) })
}

func TestEveryExampleHasPoliciesThatIAMTakes(t *testing.T) {
	reads := regexp.MustCompile(`:(Describe|Get|List|BatchGet)|^kms:Decrypt$`)
	for _, name := range synth.Examples(t) {
		policies := derive(t, synth.ExampleText(t, name), synth.Example(t, name))
		if len(policies.Lacking) > 0 || len(policies.Deploy) > 10 {
			t.Errorf("%s lacks %v, or has more than a role's ten policies", name, policies.Lacking)
		}
		for _, document := range policies.Deploy {
			if length := len(document.String()); length > LongestDocument {
				t.Errorf("%s has a document of %d characters", name, length)
			}
		}
		for _, action := range actionsIn(policies.Deploy) {
			if !exists(action) {
				t.Errorf("%s: AWS's reference has no %s", name, action)
			}
		}
		for _, action := range actionsIn(policies.Plan) {
			if !reads.MatchString(action) {
				t.Errorf("%s: a plan may %s", name, action)
			}
		}
	}
}

func TestEveryActionExists(t *testing.T) {
	for kind, n := range needs {
		for _, action := range actions(n.read + " " + n.write) {
			if !exists(action) {
				t.Errorf("%s: AWS's reference has no %s", kind, action)
			}
		}
	}
}

func TestOnlyWhatIsConfiguredIsGranted(t *testing.T) {
	const yaml = `name: demo
region: us-west-2
account: "123456789012"
state: {s3: {bucket: states, keyPrefix: teams}}
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.36"}
nodeGroups: {general: {instanceTypes: [m7i.large], min: 1}}
charts:
  app: {chart: app, repository: "https://charts.example", version: 1.0.0, secretValues: {password: {secret: prod/app}}}
`
	policies := derive(t, yaml, synth.Platform(t, yaml))
	plan := fmt.Sprint(policies.Plan)
	for _, want := range []string{
		`["s3:GetObject"],"Resource":["arn:aws:s3:::states/teams/demo/us-west-2/*"]`, `["arn:aws:secretsmanager:us-west-2:123456789012:secret:prod/app-??????"]`,
	} {
		if !strings.Contains(plan, want) {
			t.Errorf("%s is not in %s", want, plan)
		}
	}
	if unused := regexp.MustCompile(`fsx|sagemaker|elasticfilesystem|TerminateInstances`).FindString(fmt.Sprint(policies.Deploy)); unused != "" {
		t.Errorf("it grants %s", unused)
	}
}

func TestALongStatementIsSplit(t *testing.T) {
	many := scoped{}
	for i := range 400 {
		many.on("s3:GetObject", fmt.Sprintf("arn:aws:s3:::bucket-number-%d/*", i))
	}
	documents := pack(many.statements())
	if got := strings.Count(fmt.Sprint(documents), "bucket-number"); got != 400 || slices.ContainsFunc(documents, func(d Document) bool { return len(d.String()) > LongestDocument }) {
		t.Errorf("%d resources are in %d documents", got, len(documents))
	}
}

// unused says why a permission of CloudFormation's handler is not needed, by type and pattern.
var unused = map[string]map[string]string{
	"aws_autoscaling_group": {
		"cloudwatch:*": "no scaling policy", "managed-fleets:*": "internal to CloudFormation", "vpc-lattice:*": "no Lattice",
		"ssm:Get*": "the image is given by id", "ec2:Get*": "no instance requirements", "*:Describe*": "granted one by one",
	},
	"aws_cloudformation_stack":  {"ec2:*": "no image of the user's"},
	"aws_cloudwatch_event_rule": {"iam:PassRole": "the queue's own policy admits the rule"},
	"aws_cloudwatch_log_group":  {"firehose:*": "no data protection policy", "s3:*": "no data protection policy"},
	"aws_efs_file_system":       {"iam:PassRole": "no replication"},
	"aws_eks_cluster":           {"iam:*InstanceProfile": "granted with Auto Mode"},
	"aws_flow_log":              {"s3:*": "the logs go to CloudWatch", "iam:CreateServiceLinkedRole": "for Firehose", "autoscaling:*": "no tag fields"},
	"aws_fsx_data_repository_association": {
		"s3:*": "granted on the linked bucket", "iam:PutRolePolicy": "granted on FSx's own roles",
	},
	"aws_key_pair": {"ssm:*": "CloudFormation's store for a private key"},
	"aws_prometheus_scraper": {
		"kafka:*": "it scrapes EKS", "logs:*": "no logging", "iam:PassRole": "no other account", "iam:DeleteServiceLinkedRole": "the role may stay",
		"ec2:*tachNetworkInterface": "done by the scraper's own role",
	},
	"aws_prometheus_workspace": {"logs:*": "no logging", "kms:Decrypt": "granted with a key", "kms:GenerateDataKey": "granted with a key"},
	"aws_s3_bucket":            {"iam:PassRole": "no replication", "s3tables:*": "no metadata table"},
	"aws_ssm_association":      {"iam:PassRole": "no automation", "resource-groups:*": "the targets are tagged"},
	"aws_ssm_document":         {"iam:PassRole": "no automation", "s3:GetObject": "no attachment"},
	"aws_vpc_endpoint":         {"vpc-lattice:*": "no Lattice", "vpce:*": "one region"},
}

// No rehearsal sees what AWS does in the caller's name, so AWS's own schemas are the judge of that.
func TestWhatCloudFormationsHandlersNeedIsGranted(t *testing.T) {
	compared := 0
	for _, kind := range upstream.HandlerTypes() {
		g := &grants{read: scoped{}, write: scoped{}}
		g.add(needs[kind])
		granted := actionsIn(pack(slices.Concat(g.read.statements(), g.write.statements())))
		for _, action := range upstream.HandlerPermissions(kind) {
			excused := slices.ContainsFunc(slices.Collect(maps.Keys(unused[kind])), func(pattern string) bool {
				matches, _ := path.Match(pattern, action)
				return matches
			})
			if compared++; !excused && !slices.Contains(granted, action) {
				t.Errorf("%s lacks %s", kind, action)
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d permissions were compared", compared)
	}
}
