# The test puts a server of its own at @TRAP@, which nothing may call, and this folder's path for @ROOT@.

terraform {
  required_version = "~> 1.5.0"

  backend "s3" {
    bucket    = "acme-state"
    key       = "prod/network.tfstate"
    region    = "eu-west-1"
    profile   = "prod"
    endpoints = { s3 = "http://@TRAP@", sts = "http://@TRAP@" }
  }
}

provider "aws" {
  region              = "eu-west-1"
  profile             = "prod"
  shared_config_files = ["@ROOT@/home/.aws/config"]
  allowed_account_ids = ["111122223333"]

  assume_role {
    role_arn = "arn:aws:iam::111122223333:role/deploy"
  }

  endpoints {
    ec2 = "http://@TRAP@"
    sts = "http://@TRAP@"
  }
}

variable "internet" {
  type    = bool
  default = true
}

resource "aws_vpc" "this" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "this" {
  for_each                = { a = 0, b = 1 }
  vpc_id                  = aws_vpc.this.id
  availability_zone       = "eu-west-1${each.key}"
  cidr_block              = cidrsubnet(aws_vpc.this.cidr_block, 8, each.value)
  map_public_ip_on_launch = true
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id
}

resource "aws_route" "out" {
  count                  = var.internet ? 1 : 0
  route_table_id         = aws_vpc.this.main_route_table_id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

output "subnets" {
  value = [for subnet in aws_subnet.this : subnet.id]
}
