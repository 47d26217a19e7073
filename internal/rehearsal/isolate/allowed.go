// Package isolate rewrites a copy of someone's root module so that it reaches only the emulator and its own folder.
// It works from lists of what is allowed, and refuses the rest by name.
package isolate

import "slices"

// settings says what becomes of the settings of a provider. One that is on neither list is refused.
type settings struct {
	// kept cannot lead anywhere else.
	kept []string
	// dropped are credentials and ways to a server, for which the rehearsal has its own.
	dropped []string
}

// anyProvider are the engine's own settings in a provider block.
var anyProvider = []string{"alias", "version", "for_each"}

// AWS is the source of that provider.
const AWS = "hashicorp/aws"

const (
	helm       = "hashicorp/helm"
	kubernetes = "hashicorp/kubernetes"
)

// connection is how the Kubernetes, Helm and kubectl providers reach a cluster.
var connection = settings{
	kept: []string{"host", "cluster_ca_certificate", "insecure", "token", "exec"},
	dropped: []string{
		"config_path", "config_paths", "config_context", "config_context_auth_info", "config_context_cluster",
		"client_certificate", "client_key", "username", "password", "proxy_url", "tls_server_name",
	},
}

var kubectl = settings{slices.Concat(connection.kept, []string{"load_config_file", "apply_retry_count", "lazy_load"}), connection.dropped}

// providers lists, by source, all that may run.
var providers = map[string]settings{
	AWS: {
		kept: []string{"region", "default_tags", "ignore_tags", "skip_credentials_validation", "skip_region_validation", "skip_requesting_account_id", "user_agent"},
		dropped: []string{
			"access_key", "secret_key", "token", "profile", "shared_config_files", "shared_credentials_files", "shared_credentials_file",
			"assume_role", "assume_role_with_web_identity", "allowed_account_ids", "forbidden_account_ids",
			"endpoints", "sts_region", "use_dualstack_endpoint", "use_fips_endpoint", "s3_use_path_style", "s3_force_path_style", "s3_us_east_1_regional_endpoint",
			"http_proxy", "https_proxy", "no_proxy", "insecure", "custom_ca_bundle",
			"ec2_metadata_service_endpoint", "ec2_metadata_service_endpoint_mode", "skip_metadata_api_check", "skip_get_ec2_platforms",
			"max_retries", "retry_mode", "token_bucket_rate_limiter_capacity", "tag_policy_compliance",
		},
	},
	kubernetes: {slices.Concat(connection.kept, []string{"ignore_annotations", "ignore_labels", "experiments"}), connection.dropped},
	helm: {
		kept:    []string{"kubernetes", "experiments", "burst_limit", "qps", "debug"},
		dropped: []string{"registry", "registries", "registry_config_path", "repository_config_path", "repository_cache", "plugins_path", "helm_driver"},
	},
	"alekc/kubectl":       kubectl,
	"gavinbunney/kubectl": kubectl,
	"hashicorp/tls":       {dropped: []string{"proxy"}},
	"hashicorp/archive":   {},
	"hashicorp/cloudinit": {},
	"hashicorp/external":  {},
	"hashicorp/http":      {},
	"hashicorp/local":     {},
	"hashicorp/null":      {},
	"hashicorp/random":    {},
	"hashicorp/time":      {},
}

// proxiedSince holds the first version of each client of Kubernetes that can be made to use the rehearsal's proxy.
var proxiedSince = map[string]string{kubernetes: "2.8.0", helm: "2.5.0", "alekc/kubectl": "2.0.0", "gavinbunney/kubectl": "1.14.0"}

// The blocks at the top of a file, and what a terraform block may hold.
var (
	topLevel          = []string{"terraform", "provider", "variable", "locals", "output", "module", "resource", "data", "ephemeral", "action", "check", "moved", "removed", "import"}
	terraformSettings = settings{kept: []string{"required_providers", "provider_meta", "experiments"}, dropped: []string{"backend", "cloud", "state_store", "required_version", "encryption"}}
)

// runsPrograms lists the types that start a program of the code's choosing.
var runsPrograms = []string{"external", "local_command", "kubectl_kustomize_documents"}

// tokenPrograms are the commands of an exec block for which Drydock answers itself.
var tokenPrograms = []string{"aws", "aws.exe", "aws-iam-authenticator"}

// fileFunctions read the path that is their first argument.
var fileFunctions = []string{
	"file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "fileset", "filesha1", "filesha256", "filesha512", "templatefile",
}

// pathArguments lists, by type, the arguments that name a file to read or to write.
var pathArguments = map[string][]string{
	"local_file":               {"filename", "source"},
	"local_sensitive_file":     {"filename", "source"},
	"archive_file":             {"output_path", "source_dir", "source_file"},
	"aws_s3_object":            {"source"},
	"aws_s3_bucket_object":     {"source"},
	"aws_lambda_function":      {"filename"},
	"aws_lambda_layer_version": {"filename"},
	"aws_synthetics_canary":    {"zip_file"},
	"kubectl_filename_list":    {"pattern"},
	"kubectl_path_documents":   {"pattern"},
}

// dials lists the types that connect to their url.
var dials = []string{"http", "tls_certificate"}

// releases are the types that fetch a chart, and chartCredentials what only a real repository needs.
var (
	releases         = []string{"helm_release", "helm_template"}
	chartCredentials = []string{"repository_username", "repository_password", "repository_key_file", "repository_cert_file", "repository_ca_file", "pass_credentials", "verify", "keyring"}
)
