variable "name" {
  type = string
}

variable "nat" {
  type    = bool
  default = true
}

variable "groups" {
  type    = map(string)
  default = { general = "m7i.large", batch = "c7i.large" }
}

provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "unused"
  secret_key                  = "unused"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}

locals {
  subnets = module.network.private_subnets
}

module "network" {
  source = "./modules/network"
  zones  = ["eu-west-1a", "eu-west-1b"]
  nat    = var.nat
}

data "aws_iam_policy_document" "cluster" {
  statement {
    actions = ["sts:AssumeRole"]
    principals {
      type        = "Service"
      identifiers = ["eks.amazonaws.com"]
    }
  }
}

resource "aws_iam_role" "cluster" {
  name_prefix        = "${var.name}-"
  assume_role_policy = data.aws_iam_policy_document.cluster.json
}

resource "aws_iam_role_policy_attachment" "cluster" {
  role       = aws_iam_role.cluster.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy"
}

resource "aws_eks_cluster" "this" {
  name     = var.name
  version  = "1.35"
  role_arn = aws_iam_role.cluster.arn

  access_config {
    authentication_mode = "API"
  }

  vpc_config {
    subnet_ids              = local.subnets
    endpoint_private_access = true
  }

  depends_on = [aws_iam_role_policy_attachment.cluster, module.network]
}

module "nodes" {
  source        = "./modules/nodes"
  for_each      = var.groups
  cluster       = aws_eks_cluster.this
  subnets       = local.subnets
  instance_type = each.value
}
