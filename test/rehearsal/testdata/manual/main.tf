# The reader's own Terraform. The test copies it into each folder that the pages name.

variable "name" {
  default = "shop"
}

provider "aws" {
  region = "us-west-2"
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = var.name }
}
