# Two clusters of one name in two regions: one on Auto Mode, and one on Fargate.

variable "internet" {
  default = true
}

provider "aws" {
  region = "eu-west-1"
}

provider "aws" {
  alias  = "east"
  region = "us-east-2"
}

module "auto" {
  source   = "./cluster"
  auto     = true
  internet = var.internet
}

module "fargate" {
  source    = "./cluster"
  providers = { aws = aws.east }
  auto      = false
  internet  = var.internet
}

provider "kubernetes" {
  host                   = module.fargate.endpoint
  cluster_ca_certificate = module.fargate.authority
  token                  = module.fargate.token
}

provider "helm" {
  kubernetes = {
    host                   = module.auto.endpoint
    cluster_ca_certificate = module.auto.authority
    token                  = module.auto.token
  }
}

# Each of these waits for its pods.
resource "helm_release" "controller" {
  name    = "controller"
  chart   = "oci://charts.invalid/eks/aws-load-balancer-controller"
  version = "1.2.3"
}

resource "kubernetes_deployment_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "web"
          image = "web.invalid/web"
        }
      }
    }
  }
  depends_on = [module.fargate]
}

resource "terraform_data" "apart" {
  lifecycle {
    precondition {
      condition     = module.auto.endpoint != module.fargate.endpoint
      error_message = "The clusters share an API server."
    }
  }
}
