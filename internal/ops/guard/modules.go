package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Planner plans the named stack, and changes nothing. It returns nil if that stack is not to be judged now.
type Planner func(ctx context.Context, stack string) (*tfjson.Plan, error)

// moduleDataKinds are the types that hold data in the user's modules, beside dataKinds.
var moduleDataKinds = map[string][]string{
	"database": {
		"aws_db_instance", "aws_rds_cluster", "aws_rds_global_cluster", "aws_docdb_cluster", "aws_docdbelastic_cluster", "aws_neptune_cluster",
		"aws_neptunegraph_graph", "aws_dsql_cluster", "aws_redshift_cluster", "aws_redshiftserverless_namespace", "aws_memorydb_cluster",
		"aws_timestreamwrite_database", "aws_timestreaminfluxdb_db_instance", "aws_glue_catalog_database", "aws_qldb_ledger",
	},
	"table":        {"aws_dynamodb_table", "aws_keyspaces_table", "aws_timestreamwrite_table", "aws_s3tables_table"},
	"cache":        {"aws_elasticache_cluster", "aws_elasticache_replication_group", "aws_elasticache_serverless_cache"},
	"search index": {"aws_opensearch_domain", "aws_elasticsearch_domain", "aws_opensearchserverless_collection"},
	"messages":     {"aws_sqs_queue", "aws_kinesis_stream", "aws_msk_cluster", "aws_msk_serverless_cluster", "aws_mq_broker"},
	"volume":       {"aws_ebs_volume", "aws_fsx_ontap_volume", "aws_fsx_openzfs_volume"},
	"file system":  {"aws_fsx_ontap_file_system", "aws_fsx_openzfs_file_system", "aws_fsx_windows_file_system"},
	"bucket":       {"aws_s3_directory_bucket", "aws_s3tables_table_bucket"},
	"backups":      {"aws_backup_vault", "aws_glacier_vault", "aws_ebs_snapshot", "aws_db_snapshot", "aws_db_cluster_snapshot"},
	"repository":   {"aws_ecr_repository", "aws_codecommit_repository", "aws_codeartifact_repository"},
	"secret":       {"aws_secretsmanager_secret"},
	"key":          {"aws_kms_external_key", "aws_kms_replica_key"},
	"logs":         {"aws_cloudwatch_log_group"},
	"users":        {"aws_cognito_user_pool"},
	"hosted zone":  {"aws_route53_zone"},
	"claim":        {"kubernetes_persistent_volume_claim", "kubernetes_persistent_volume_claim_v1"},
	"namespace":    {"kubernetes_namespace", "kubernetes_namespace_v1"},
}

func kindInModule(resourceType string) string {
	for kind, types := range moduleDataKinds {
		if slices.Contains(types, resourceType) {
			return kind
		}
	}
	return dataKinds[resourceType]
}

// checkModuleRemoval protects all that a module holds, since Drydock cannot know of every type whether it is data.
func (v *review) checkModuleRemoval(context.Context) error {
	if held := v.State.InModules; v.settings.Modules && v.emptied() && len(held) > 0 {
		var addresses []string
		for _, r := range held {
			addresses = append(addresses, r.Instance())
		}
		v.lose(loss{
			resource: held[0], kind: "resources of the module", problem: "would delete " + some(addresses),
			instead: "put its entry back, and take it off `retire`",
		})
	}
	return nil
}

// checkModuleData asks for a plan, since only the engine knows what an edit of a module, or of its inputs, deletes.
func (v *review) checkModuleData(ctx context.Context) error {
	holdsData := slices.ContainsFunc(v.State.InModules, func(r tfstate.Resource) bool { return kindInModule(r.Type) != "" })
	if !v.settings.Modules || !v.settings.Protect || v.emptied() || !holdsData || v.platform.Plan == nil {
		return nil
	}
	planned, err := v.platform.Plan(ctx, v.Name)
	if planned == nil {
		return err
	}
	for _, change := range planned.ResourceChanges {
		kind, actions := kindInModule(change.Type), change.Change.Actions
		if kind == "" || change.ModuleAddress == "" || change.Mode != tfjson.ManagedResourceMode || !actions.Delete() && !actions.Replace() {
			continue
		}
		l := loss{
			resource: tfstate.Resource{Module: change.ModuleAddress, Type: change.Type, Name: strings.TrimPrefix(change.Address, change.ModuleAddress+"."+change.Type+".")},
			kind:     kind, problem: fmt.Sprintf("would delete the %s %s", kind, change.Address), instead: "put it back, or add a moved block if it was renamed",
		}
		if actions.Replace() {
			l.problem, l.instead = fmt.Sprintf("would replace the %s %s", kind, change.Address), "undo the change that forces it, which `drydock plan` shows"
		}
		v.lose(l)
	}
	return nil
}

// checkReaders refuses to empty a retired stack before another retired one that was built on its outputs.
func (v *review) checkReaders(context.Context) error {
	for _, s := range v.platform.Stacks {
		if v.emptied() && v.State.Holds() && s.settings.Modules && s.emptied() && s.State.Holds() && s.follows(v.Stack) && s.Reads(v.Name) {
			v.findings = append(v.findings, Finding{
				Stack: v.Name, Place: "retire", Problem: fmt.Sprintf("would empty %s before %s, which was built on its outputs", v.Name, s.Name),
				Remedy: fmt.Sprintf("List %s before %s.", s.Name, v.Name),
			})
		}
	}
	return nil
}

// Reads reports whether the stack read another's outputs when it was last deployed.
func (s *Stack) Reads(other string) bool {
	return slices.ContainsFunc(s.State.Data, func(r tfstate.Resource) bool { return r.Address() == "terraform_remote_state."+other+"-state" })
}

// Dropped names the stacks that only the state knows, each after those that it reads.
func (p *Platform) Dropped() (names []string) {
	seen := map[*Stack]bool{}
	var place func(s *Stack)
	place = func(s *Stack) {
		if seen[s] || s.Wanted != nil {
			return
		}
		seen[s] = true
		for _, earlier := range p.Stacks {
			if s.Reads(earlier.Name) {
				place(earlier)
			}
		}
		names = append(names, s.Name)
	}
	for _, s := range p.Stacks {
		place(s)
	}
	return names
}
