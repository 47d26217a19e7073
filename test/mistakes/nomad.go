package mistakes

const (
	nfsRule     = "nomad/aws_vpc_security_group_ingress_rule.*nfs*"
	setupScript = "nomad/local.*setup-script*"
)

var ofNomad = []Mistake{
	{
		Row: 28, Title: "The EFS group opens 443 instead of 2049", Platform: "nomad", Rule: "nfs-unreachable", Says: "admits TCP 2049",
		Break: func(o *Output) {
			o.Set(nfsRule, "from_port", "443")
			o.Set(nfsRule, "to_port", "443")
		},
	},
	{
		Title: "The EFS group opens 2049 to the world", Platform: "nomad", Rule: "nfs-open-to-all", Says: "0.0.0.0/0",
		Break: func(o *Output) {
			o.Set(nfsRule, "referenced_security_group_id", "null")
			o.Set(nfsRule, "cidr_ipv4", `"0.0.0.0/0"`)
		},
	},
	{
		Row: 29, Title: "Clients are in a zone with no mount target", Platform: "nomad", Rule: "efs-zone-uncovered", Says: "may start in use1-az2",
		Break: func(o *Output) { o.Remove("efs/aws_efs_mount_target.*use1-az2*") },
	},
	{
		Title: "The VPC's DNS is off", Platform: "nomad", Rule: "vpc-dns-off", Says: "it holds EFS",
		Break: func(o *Output) { o.Set("network/aws_vpc.*", "enable_dns_support", "false") },
	},
	{
		Title: "Nomad's servers do not admit the clients", Platform: "nomad", Rule: "nomad-unreachable", Says: "TCP 4647",
		Break: func(o *Output) { o.Remove("nomad/aws_vpc_security_group_ingress_rule.*rpc-from-clients*") },
	},
	{
		Title: "Nomad's servers cannot gossip", Platform: "nomad", Rule: "nomad-unreachable", Says: "UDP 4648",
		Break: func(o *Output) {
			o.Set("nomad/aws_autoscaling_group.*servers*", "max_size", "3")
			o.Remove("nomad/aws_vpc_security_group_ingress_rule.*udp-from-servers*")
		},
	},
	{
		Row: 30, Title: "A single-writer volume under a system job", Platform: "nomad", Rule: "nomad-volume-mode", Says: "for one writer",
		Break: func(o *Output) {
			o.Replace(setupScript, `access_mode     = "multi-node-multi-writer"`+"\n      attach", `access_mode     = "single-node-writer"`+"\n      attach")
			o.Replace(setupScript, `  group "redis" {`, "  type = \"system\"\n  group \"redis\" {")
			o.Replace(setupScript, `stop_on_client_after = "1m"`, "") // which no system job may have
		},
	},
	{
		Title: "A mode that the EFS driver lacks", Platform: "nomad", Rule: "nomad-volume-mode", Says: "the EFS driver lacks",
		Break: func(o *Output) {
			o.Replace(setupScript, `"multi-node-multi-writer"`+"\n      attach", `"multi-node-reader-only"`+"\n      attach")
		},
	},
	{
		Row: 31, Title: "An EFS policy that needs IAM, and no iam mount flag", Platform: "nomad", Rule: "efs-mount-without-iam", Says: "lacks the mount flag iam",
		Break: func(o *Output) { o.Replace(setupScript, `["iam"]`, `["tls"]`) },
	},
	{
		Row: 32, Title: "A sleep instead of waiting for the plugin's health", Platform: "nomad", Rule: "nomad-plugin-not-awaited", Says: "never reads the plugin's health",
		Break: func(o *Output) {
			o.Replace(setupScript, `healthy=$(api "plugin/csi/$PLUGIN_ID" | jq -e .NodesHealthy) || return`, "sleep 30; healthy=$CLIENT_COUNT")
		},
	},
}
