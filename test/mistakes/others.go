package mistakes

import "strconv"

const template = "nodes/aws_launch_template.*"

// withKarpenter adds the controller with a role, and a node class whose role is admitted, and then breaks that.
func withKarpenter(breakIt func(*Output)) func(*Output) {
	return func(o *Output) {
		o.Set("network/aws_subnet.*private*", "tags.discovery", `"demo"`)
		o.Add("addons/aws_eks_pod_identity_association.karpenter", `{"cluster_name": "demo", "namespace": "kube-system", "service_account": "karpenter",
			"role_arn": "arn:aws:iam::123456789012:role/karpenter"}`)
		o.Add("addons/helm_release.karpenter", `{"name": "karpenter", "chart": "karpenter", "namespace": "kube-system", "repository": "oci://example.com",
			"values": ["settings: {clusterName: demo}"], "depends_on": ["aws_eks_pod_identity_association.karpenter"]}`)
		o.Add("addons/aws_iam_role.launched", `{"name": "launched", "assume_role_policy": `+trusting("ec2", `"sts:AssumeRole"`)+`}`)
		o.Add("addons/aws_eks_access_entry.launched", `{"cluster_name": "demo", "type": "EC2_LINUX", "principal_arn": "${aws_iam_role.launched.arn}"}`)
		o.Add("addons/kubernetes_manifest.class", `{"manifest": {"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": {"name": "default"}, "spec": {
			"role": "launched", "subnetSelectorTerms": [{"tags": {"discovery": "demo"}}], "securityGroupSelectorTerms": [{"tags": {"aws:eks:cluster-name": "demo"}}]}}}`)
		breakIt(o)
	}
}

// trusting returns a trust policy as a text of JSON.
func trusting(service, actions string) string {
	return strconv.Quote(`{"Statement": [{"Effect": "Allow", "Principal": {"Service": "` + service + `.amazonaws.com"}, "Action": [` + actions + `]}]}`)
}

func autoMode(o *Output) {
	o.Set(controlPlane, "compute_config", `{"enabled": true}`)
	o.Set(controlPlane, "storage_config", `{"block_storage": {"enabled": true}}`)
	o.Set(controlPlane, "kubernetes_network_config.elastic_load_balancing", `{"enabled": true}`)
}

func addFargate(o *Output, subnet, service string) {
	o.Add("network/aws_iam_role.pods", `{"assume_role_policy": `+trusting(service, `"sts:AssumeRole"`)+`,
		"managed_policy_arns": ["arn:aws:iam::aws:policy/AmazonEKSFargatePodExecutionRolePolicy"]}`)
	o.Add("network/aws_eks_fargate_profile.apps", `{"cluster_name": "demo", "fargate_profile_name": "apps", "pod_execution_role_arn": "${aws_iam_role.pods.arn}",
		"subnet_ids": ["${`+o.Address(subnet)+`.id}"], "selector": [{"namespace": "app-*"}]}`)
}

// ofOthers are mistakes in what Drydock's constructs do not write, and other people's Terraform does.
var ofOthers = []Mistake{
	{
		Title: "Karpenter is told another cluster's name", Platform: "mesh", Rule: "karpenter-settings", Says: "settings.clusterName is staging",
		Break: withKarpenter(func(o *Output) {
			o.Replace("addons/helm_release.karpenter", "clusterName: demo", "clusterName: staging")
		}),
	},
	{
		Title: "Karpenter selects a label that no node has", Platform: "mesh", Rule: "karpenter-settings", Says: "karpenter.sh/controller=true",
		Break: withKarpenter(func(o *Output) {
			o.Replace("addons/helm_release.karpenter", "settings:", "nodeSelector: {karpenter.sh/controller: 'true'}\nsettings:")
		}),
	},
	{
		Title: "No subnet has Karpenter's tag", Platform: "mesh", Rule: "karpenter-discovery", Says: "subnetSelectorTerms",
		Break: withKarpenter(func(o *Output) { o.Set("network/aws_subnet.*private*", "tags.discovery", `"other"`) }),
	},
	{
		Title: "Karpenter's nodes are not admitted", Platform: "mesh", Rule: "karpenter-role-not-admitted", Says: "nothing admits it",
		Break: withKarpenter(func(o *Output) { o.Remove("addons/aws_eks_access_entry.launched") }),
	},
	{
		Title: "Karpenter has no role", Platform: "mesh", Rule: "controller-without-role", Says: "karpenter runs as karpenter",
		Break: withKarpenter(func(o *Output) { o.Remove("addons/aws_eks_pod_identity_association.karpenter") }),
	},
	{
		Title: "Auto Mode without its storage", Platform: "managed", Rule: "auto-mode-settings", Says: "without both", Also: []string{"auto-mode-roles"},
		Break: func(o *Output) { o.Set(controlPlane, "compute_config", `{"enabled": true}`) },
	},
	{Title: "Auto Mode with an ordinary cluster's role", Platform: "managed", Rule: "auto-mode-roles", Says: "AmazonEKSComputePolicy", Break: autoMode},
	{
		Title: "A Fargate profile in a public subnet", Platform: "managed", Rule: "fargate-profile", Says: "is public",
		Also:  []string{"node-registry-unreachable", "fargate-nodes-apart"},
		Break: func(o *Output) { addFargate(o, "network/aws_subnet.*public*", "eks-fargate-pods") },
	},
	{
		Title: "Fargate's role trusts EC2", Platform: "managed", Rule: "fargate-profile", Says: "does not trust eks-fargate-pods",
		Also:  []string{"fargate-nodes-apart"},
		Break: func(o *Output) { addFargate(o, "network/aws_subnet.*private*", "ec2") },
	},
	{
		Title: "No Fargate profile selects coredns", Platform: "managed", Rule: "addon-before-nodes", Says: "no Fargate profile selects its namespace kube-system",
		Also: []string{"fargate-nodes-apart"},
		Break: func(o *Output) {
			addFargate(o, "network/aws_subnet.*private*", "eks-fargate-pods")
			o.Set(nodeGroup, "scaling_config", `{"min_size": 0, "desired_size": 0, "max_size": 1}`)
		},
	},
	{
		Title: "A group with a template sets its disk's size", Platform: "managed", Rule: "group-and-template", Says: "sets disk_size itself",
		Break: func(o *Output) { o.Set(nodeGroup, "disk_size", "100") },
	},
	{
		Title: "A managed group's template has an instance profile", Platform: "managed", Rule: "group-and-template", Says: "iam_instance_profile.name",
		Break: func(o *Output) { o.Set(template, "iam_instance_profile", `{"name": "nodes"}`) },
	},
	{
		Title: "Amazon Linux 2 on a new cluster", Platform: "managed", Rule: "image-retired", Says: "no AL2_x86_64 for Kubernetes 1.36",
		Break: func(o *Output) { o.Set(nodeGroup, "ami_type", `"AL2_x86_64"`) },
	},
	{
		Title: "A misspelt instance type", Platform: "managed", Rule: "instance-type", Says: "m7i.lage",
		Break: func(o *Output) { o.Set(nodeGroup, "instance_types", `["m7i.lage"]`) },
	},
	{
		Title: "A GPU on the standard image", Platform: "managed", Rule: "instance-type", Says: "no driver",
		Break: func(o *Output) { o.Set(nodeGroup, "instance_types", `["g5.xlarge"]`) },
	},
	{
		Title: "A subnet outside its VPC", Platform: "managed", Rule: "subnet-misplaced", Says: "outside its VPC's 10.0.0.0/16",
		Break: func(o *Output) { o.Set("network/aws_subnet.*public*az1*", "cidr_block", `"10.1.0.0/24"`) },
	},
	{
		Title: "Two subnets with one range", Platform: "managed", Rule: "subnet-misplaced", Says: "overlaps",
		Break: func(o *Output) { o.Set("network/aws_subnet.*public*", "cidr_block", `"10.0.255.0/24"`) },
	},
	{
		Title: "The cluster's groups are in another VPC", Platform: "managed", Rule: "vpc-mismatch", Says: "is not in network/",
		Break: func(o *Output) {
			o.Add("cluster/aws_vpc.other", `{"cidr_block": "10.9.0.0/16"}`)
			o.Set("cluster/aws_security_group.*", "vpc_id", `"${aws_vpc.other.id}"`)
		},
	},
	{
		Title: "A network ACL drops the answers", Platform: "managed", Rule: "node-registry-unreachable", Says: "the answers to HTTPS", Also: []string{"credentials-unreachable"},
		Break: func(o *Output) {
			o.Add("network/aws_network_acl.strict", `{"vpc_id": "${`+o.Address("network/aws_vpc.*")+`.id}", "subnet_ids": ["${`+o.Address("network/aws_subnet.*private*")+`.id}"]}`)
			for name, rule := range map[string]string{"out": `"egress": true, "protocol": "-1"`, "in": `"protocol": "tcp", "from_port": 443, "to_port": 443`} {
				o.Add("network/aws_network_acl_rule."+name, `{"network_acl_id": "${aws_network_acl.strict.id}", "rule_number": 100, "rule_action": "allow", "cidr_block": "0.0.0.0/0", `+rule+`}`)
			}
		},
	},
	{
		Title: "Disks under a key with the default policy", Platform: "managed", Rule: "volume-key-denied", Says: "does not name the role of Auto Scaling",
		Break: func(o *Output) {
			o.Add("nodes/aws_kms_key.disks", `{}`)
			o.Set(template, "block_device_mappings.0.ebs.kms_key_id", `"${aws_kms_key.disks.arn}"`)
		},
	},
	{
		Title: "Both endpoints are off", Platform: "managed", Rule: "no-api-endpoint", Says: "both its endpoints", Also: []string{"deployer-api-unreachable"},
		Break: func(o *Output) {
			o.Set(controlPlane, "vpc_config.endpoint_private_access", "false")
			o.Set(controlPlane, "vpc_config.endpoint_public_access", "false")
		},
	},
	{
		Title: "Access entries on a cluster that has only aws-auth", Platform: "managed", Rule: "access-entries-off", Says: "admits only by aws-auth",
		Break: func(o *Output) { o.Set(controlPlane, "access_config.authentication_mode", `"CONFIG_MAP"`) },
	},
	{
		Title: "The provider asks for another cluster's token", Platform: "managed", Rule: "token-for-other-cluster", Says: "its token that of staging",
		Break: func(o *Output) {
			o.Set("addons/provider.kubernetes", "0.exec.0.args", `["eks", "get-token", "--cluster-name", "staging"]`)
		},
	},
	{
		Title: "IRSA with no OIDC provider", Platform: "managed", Rule: "oidc-provider-missing", Says: "nothing registers",
		Break: func(o *Output) {
			o.Add("addons/aws_iam_role.web", `{"assume_role_policy": `+trusting("none", `"sts:AssumeRoleWithWebIdentity"`)+`}`)
			o.Add("addons/kubernetes_service_account_v1.web", `{"metadata": {"name": "web", "annotations": {"eks.amazonaws.com/role-arn": "${aws_iam_role.web.arn}"}}}`)
		},
	},
	{
		Title: "A load balancer outlives its controller", Platform: "mesh", Rule: "outlives-controller", Says: "does not wait for addons/",
		Break: func(o *Output) {
			o.Add("addons/kubernetes_service_v1.web", `{"metadata": {"name": "web"}, "spec": {"type": "LoadBalancer", "port": [{"port": 80}]}}`)
		},
	},
}
