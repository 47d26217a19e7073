terraform {
  backend "local" {
    path = "@ROOT@/cluster/live.json"
  }
}

variable "name" {
  type = string
}

provider "aws" {
  region     = "eu-west-1"
  http_proxy = "http://@TRAP@"
}

data "terraform_remote_state" "network" {
  backend = "s3"
  config = {
    bucket    = "acme-state"
    key       = "prod/network.tfstate"
    region    = "eu-west-1"
    endpoints = { s3 = "http://@TRAP@", sts = "http://@TRAP@" }
  }
}

module "cluster" {
  source  = "../modules/cluster"
  name    = var.name
  subnets = data.terraform_remote_state.network.outputs.subnets
}

provider "helm" {
  kubernetes = {
    host                   = module.cluster.endpoint
    cluster_ca_certificate = module.cluster.authority
    proxy_url              = "http://@TRAP@"
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "/opt/acme/bin/aws"
      args        = ["eks", "get-token", "--cluster-name", var.name, "--profile", "prod", "--role-arn", "arn:aws:iam::111122223333:role/deploy"]
    }
  }
}

provider "kubernetes" {
  config_path    = "@ROOT@/home/.kube/config"
  config_context = "prod"
}

provider "kubernetes" {
  alias    = "tunnel"
  host     = "https://@TRAP@"
  token    = "made-up"
  insecure = true
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
  depends_on = [module.cluster]
}

resource "kubernetes_config_map_v1" "settings" {
  provider = kubernetes.tunnel
  metadata {
    name      = "settings"
    namespace = kubernetes_namespace_v1.shop.id
  }
}

resource "helm_release" "shop" {
  name      = "shop"
  namespace = kubernetes_namespace_v1.shop.id
  chart     = "oci://@TRAP@/charts/shop"
  version   = "1.2.3"
}

resource "local_file" "kubeconfig" {
  for_each = toset(["@ROOT@/home/.kube/config", "../../../../../../../../../../../../../../../..@ROOT@/escaped"])
  filename = each.key
  content  = module.cluster.endpoint
}
