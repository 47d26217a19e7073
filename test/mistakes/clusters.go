package mistakes

const controlPlane = "cluster/aws_eks_cluster.*"

var ofClusters = []Mistake{
	{
		Row: 6, Title: "A control plane subnet is in use1-az3", Platform: "managed", Rule: "control-plane-zones", Says: "is in use1-az3",
		Cause: "control plane instances in use1-az3",
		Break: func(o *Output) { o.Set("network/aws_subnet.*use1-az2*", "availability_zone_id", `"use1-az3"`) },
	},
	{
		Title: "The control plane is in one zone", Platform: "managed", Rule: "control-plane-zones", Says: "all its subnets are in use1-az1",
		Break: func(o *Output) { o.Set("network/aws_subnet.*use1-az2*", "availability_zone_id", `"use1-az1"`) },
	},
	{
		Row: 8, Title: "The public endpoint is limited to CIDRs, with no private one", Platform: "managed", Rule: "node-api-unreachable", Says: "public_access_cidrs",
		Cause: "it has no private endpoint",
		Break: func(o *Output) {
			o.Set(controlPlane, "vpc_config.endpoint_private_access", "false")
			o.Set(controlPlane, "vpc_config.public_access_cidrs", `["203.0.113.0/24"]`)
		},
	},
	{
		Row: 9, Title: "The service CIDR overlaps the VPC", Platform: "managed", Rule: "service-cidr", Says: "overlaps the VPC's 10.0.0.0/16",
		Cause: "overlaps with the VPC's CIDR",
		Break: func(o *Output) { o.Set(controlPlane, "kubernetes_network_config.service_ipv4_cidr", `"10.0.0.0/20"`) },
	},
	{
		Row: 10, Title: "Two access entries for one principal", Platform: "self-managed", Rule: "duplicate-access-entry", Says: "already has the entry",
		Cause: "access entry resource is already in use",
		Break: func(o *Output) {
			o.Add("nodes/aws_eks_access_entry.twin", `{"cluster_name": "demo", "type": "EC2_LINUX", "principal_arn": "${`+o.Address("nodes/aws_iam_role.*general*")+`.arn}"}`)
		},
	},
	{
		Title: "An entry for a managed group's role", Platform: "managed", Rule: "duplicate-access-entry", Says: "EKS makes an entry for this role",
		Break: func(o *Output) {
			o.Add("nodes/aws_eks_access_entry.twin", `{"cluster_name": "demo", "type": "EC2_LINUX", "principal_arn": "${`+o.Address("nodes/aws_iam_role.*")+`.arn}"}`)
		},
	},
	{
		Title: "An entry for the creator, whom EKS admits too", Platform: "managed", Rule: "duplicate-access-entry", Says: "for the creator",
		Break: func(o *Output) {
			o.Set(controlPlane, "access_config.bootstrap_cluster_creator_admin_permissions", "true")
		},
	},
	{
		Row: 12, Title: "The deployer's entry follows whoever deploys", Platform: "managed", Rule: "deployer-entry-unpinned", Says: "the caller",
		Break: func(o *Output) { o.Set("cluster/terraform_data.*deployer_principal*", "lifecycle", "null") },
	},
	{
		Title: "No one is an administrator", Platform: "managed", Rule: "objects-outlive-access", Says: "no one an administrator",
		Break: func(o *Output) {
			o.Remove("cluster/aws_eks_access_policy_association.*")
		},
	},
	{
		Title: "The administrator's access goes before the releases", Platform: "managed", Rule: "objects-outlive-access", Says: "does not wait for addons/",
		Break: func(o *Output) {
			o.Remove("cluster/aws_eks_access_policy_association.*")
			o.Add("addons/aws_eks_access_policy_association.admin", `{"cluster_name": "demo", "principal_arn": "arn:aws:iam::123456789012:role/deploy",
				"policy_arn": "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy", "access_scope": {"type": "cluster"}}`)
		},
	},
	{
		Row: 13, Title: "The Kubernetes provider holds a static token", Platform: "managed", Rule: "static-token", Says: "aws_eks_cluster_auth",
		Break: func(o *Output) {
			o.Add("addons/data.aws_eks_cluster_auth.token", `{"name": "demo"}`)
			o.Set("addons/provider.kubernetes", "0.exec", "null")
			o.Set("addons/provider.kubernetes", "0.token", `"${data.aws_eks_cluster_auth.token.token}"`)
		},
	},
	{
		Title: "The Kubernetes provider is in the cluster's own stack", Platform: "managed", Rule: "kubernetes-in-cluster-stack", Says: "in the same stack",
		Break: func(o *Output) {
			o.SetInStack("cluster", "provider.kubernetes", `[{"host": "${`+o.Address(controlPlane)+`.endpoint}"}]`)
			o.Add("cluster/kubernetes_namespace_v1.early", `{"metadata": {"name": "early"}, "depends_on": ["`+o.Address("cluster/terraform_data.*ready*")+`"]}`)
		},
	},
	{
		Row: 20, Title: "Kubernetes 1.15", Platform: "managed", Rule: "kubernetes-version", Says: "no longer runs 1.15",
		Cause: "unsupported Kubernetes version 1.15",
		Break: func(o *Output) { o.Set(controlPlane, "version", `"1.15"`) },
	},
	{
		Title: "The VPC has no DNS host names", Platform: "managed", Rule: "vpc-dns-off", Says: "an EKS cluster",
		Break: func(o *Output) { o.Set("network/aws_vpc.*", "enable_dns_hostnames", "null") },
	},
	{
		Row: 33, Title: "An imported cluster compares the settings that an import misreads", Platform: "managed", Rule: "import-replaces-cluster",
		Says: "bootstrap_self_managed_addons",
		Break: func(o *Output) {
			o.SetInStack("cluster", "import", `[{"id": "demo", "to": "`+o.Address(controlPlane)+`"}]`)
			o.Set(controlPlane, "lifecycle", "null")
		},
	},
	{
		Title: "Two security groups name each other inline", Platform: "managed", Rule: "security-group-cycle", Says: "name each other",
		Break: func(o *Output) {
			for own, other := range map[string]string{"a": "b", "b": "a"} {
				o.Add("network/aws_security_group."+own, `{"ingress": [{"protocol": "-1", "from_port": 0, "to_port": 0, "security_groups": ["${aws_security_group.`+other+`.id}"]}]}`)
			}
		},
	},
	{
		Row: 37, Title: "A private endpoint that does not admit the deployer", Platform: "sealed", Rule: "deployer-api-unreachable", Says: "only its own nodes",
		Break: func(o *Output) { o.Remove("cluster/aws_vpc_security_group_ingress_rule.*api-from-10*") },
	},
}
