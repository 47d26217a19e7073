package mistakes

const (
	fileSystem   = "lustre/aws_fsx_lustre_file_system.*"
	lustreVolume = "volumes/kubernetes_persistent_volume_v1.*"
	hyperPod     = "hyperpod/aws_cloudformation_stack.*"
)

var ofLustre = []Mistake{
	{
		Row: 21, Title: "FSx starts before its security group's rules", Platform: "lustre", Rule: "lustre-before-rules", Says: "988-from-itself",
		Break: func(o *Output) { o.Unorder(fileSystem, "aws_vpc_security_group_*") },
	},
	{
		Title: "FSx's security group lacks port 988", Platform: "lustre", Rule: "lustre-unreachable", Says: "cannot reach each other",
		Break: func(o *Output) { o.Remove("lustre/aws_vpc_security_group_ingress_rule.*988*") },
	},
	{
		Title: "FSx does not admit its clients", Platform: "volumes", Rule: "lustre-unreachable", Says: "its nodes cannot reach lustre/",
		Break: func(o *Output) { o.Remove("volumes/aws_vpc_security_group_ingress_rule.*988-from-nodes*") },
	},
	{
		Row: 22, Title: "Lustre at 3600 GiB on PERSISTENT_2", Platform: "lustre", Rule: "lustre-size", Says: "2400 or 4800",
		Cause: "Invalid storage capacity 3600",
		Break: func(o *Output) { o.Set(fileSystem, "storage_capacity", "3600") },
	},
	{
		Title: "Lustre at a throughput of 200 on PERSISTENT_2", Platform: "lustre", Rule: "lustre-size", Says: "125 or 250",
		Break: func(o *Output) { o.Set(fileSystem, "per_unit_storage_throughput", "200") },
	},
	{
		Row: 23, Title: "A Lustre volume without dnsname", Platform: "volumes", Rule: "lustre-volume-attributes", Says: "lack dnsname",
		Break: func(o *Output) { o.Replace(lustreVolume, "dnsname", "dnsName") },
	},
	{
		Title: "A Lustre volume without mountname", Platform: "volumes", Rule: "lustre-volume-attributes", Says: "lack mountname",
		Break: func(o *Output) { o.Replace(lustreVolume, "mountname", "mountName") },
	},
	{
		Title: "The driver goes before its volume", Platform: "volumes", Rule: "outlives-controller", Says: "fsx-csi",
		Break: func(o *Output) { o.Unorder("volumes/*", "helm_release.*") },
	},
	{
		Row: 24, Title: "A claim is not pinned, on a class that can provision", Platform: "volumes", Rule: "claim-not-pinned", Says: "provisions file systems",
		Break: func(o *Output) {
			o.Set("volumes/kubernetes_storage_class_v1.*", "storage_provisioner", `"fsx.csi.aws.com"`)
			o.Set("volumes/kubernetes_persistent_volume_claim_v1.*", "spec.volume_name", "null")
			o.Set(lustreVolume, "spec.0.claim_ref", "null")
		},
	},
	{
		Row: 25, Title: "Two links to S3 overlap", Platform: "lustre", Rule: "link-overlap", Says: "overlaps /first",
		Cause: "overlaps with /first/",
		Break: func(o *Output) {
			o.Set("lustre/aws_fsx_data_repository_association.*second*", "file_system_path", `"/first/inside"`)
		},
	},
	{
		Title: "Objects already in the bucket are not imported", Platform: "lustre", Rule: "link-without-import", Says: "is off",
		Break: func(o *Output) {
			o.Set("lustre/aws_fsx_data_repository_association.*", "batch_import_meta_data_on_create", "null")
		},
	},
}

var ofHyperPod = []Mistake{
	{
		Row: 27, Title: "HyperPod without its dependency chart", Platform: "hyperpod", Rule: "hyperpod-before-prerequisites", Says: "lacks HyperPod's dependency chart",
		Cause: "HyperPod's chart must be installed first",
		Break: func(o *Output) { o.Remove("hyperpod/helm_release.*") },
	},
	{
		Title: "HyperPod before its dependency chart", Platform: "hyperpod", Rule: "hyperpod-before-prerequisites", Says: "dependencies/release",
		Break: func(o *Output) { o.Unorder(hyperPod, "helm_release.*") },
	},
	{
		Title: "HyperPod before its script", Platform: "hyperpod", Rule: "hyperpod-before-prerequisites", Says: "on-create",
		Break: func(o *Output) { o.Unorder(hyperPod, "aws_s3_object.*") },
	},
	{
		Title: "HyperPod before its role's policies", Platform: "hyperpod", Rule: "hyperpod-before-prerequisites", Says: "inline-nodes",
		Break: func(o *Output) { o.Unorder(hyperPod, "aws_iam_role_policy.*") },
	},
	{
		Title: "A HyperPod type without ml.", Platform: "hyperpod", Rule: "hyperpod-instance-type", Says: "did you mean ml.g5.8xlarge?",
		Break: func(o *Output) { o.Replace(hyperPod, "ml.g5", "g5") },
	},
	{
		Title: "HyperPod's group has only a CIDR for egress", Platform: "hyperpod", Rule: "efa-rules-missing", Says: "no egress rule",
		Break: func(o *Output) { o.Remove("cluster/aws_vpc_security_group_egress_rule.eks_hyperpod_all-to-hyperpod*") },
	},
}
