terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "auto" {}

variable "internet" {}

resource "aws_iam_role" "this" {
  for_each = { cluster = "eks", machines = var.auto ? "ec2" : "eks-fargate-pods" }
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["sts:AssumeRole", "sts:TagSession"], Principal = { Service = "${each.value}.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each   = { AmazonEKSComputePolicy = "cluster", AmazonEC2ContainerRegistryPullOnly = "machines" }
  role       = aws_iam_role.this[each.value].name
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
}

resource "aws_eks_cluster" "this" {
  name                          = "shop"
  role_arn                      = aws_iam_role.this["cluster"].arn
  bootstrap_self_managed_addons = false

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }
  vpc_config {
    subnet_ids = slice(aws_subnet.this[*].id, 0, 2)
  }
  compute_config {
    enabled       = var.auto
    node_pools    = var.auto ? ["general-purpose"] : null
    node_role_arn = var.auto ? aws_iam_role.this["machines"].arn : null
  }
  kubernetes_network_config {
    elastic_load_balancing {
      enabled = var.auto
    }
  }
  storage_config {
    block_storage {
      enabled = var.auto
    }
  }
}

resource "aws_eks_fargate_profile" "default" {
  count                  = var.auto ? 0 : 1
  cluster_name           = aws_eks_cluster.this.name
  fargate_profile_name   = "default"
  pod_execution_role_arn = aws_iam_role.this["machines"].arn
  subnet_ids             = slice(aws_subnet.this[*].id, 0, 2)

  selector {
    namespace = "def*"
  }
}

data "tls_certificate" "issuer" {
  url = aws_eks_cluster.this.identity[0].oidc[0].issuer
}

resource "aws_iam_openid_connect_provider" "this" {
  url             = data.tls_certificate.issuer.url
  client_id_list  = ["sts.amazonaws.com"]
  thumbprint_list = [data.tls_certificate.issuer.certificates[0].sha1_fingerprint]
}

data "aws_eks_cluster_auth" "this" {
  name = aws_eks_cluster.this.id
}

output "endpoint" {
  value = aws_eks_cluster.this.endpoint
}

output "authority" {
  value = base64decode(aws_eks_cluster.this.certificate_authority[0].data)
}

output "token" {
  value = data.aws_eks_cluster_auth.this.token
}
