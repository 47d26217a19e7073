variable "name" {
  type = string
}

variable "subnets" {
  type = list(string)
}

resource "aws_iam_role" "this" {
  for_each           = toset(["eks", "ec2"])
  name               = "${var.name}-${each.key}"
  assume_role_policy = templatefile("${path.module}/trust.json.tftpl", { service = each.key })
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each = {
    AmazonEKSClusterPolicy             = "eks"
    AmazonEKSWorkerNodePolicy          = "ec2"
    AmazonEKS_CNI_Policy               = "ec2"
    AmazonEC2ContainerRegistryReadOnly = "ec2"
  }
  role       = aws_iam_role.this[each.value].name
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
}

resource "aws_eks_cluster" "this" {
  name                = var.name
  role_arn            = aws_iam_role.this["eks"].arn
  deletion_protection = true

  vpc_config {
    subnet_ids = var.subnets
  }

  lifecycle {
    prevent_destroy = true
  }

  depends_on = [aws_iam_role_policy_attachment.this]
}

resource "aws_eks_node_group" "this" {
  cluster_name  = aws_eks_cluster.this.name
  node_role_arn = aws_iam_role.this["ec2"].arn
  subnet_ids    = var.subnets

  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 1
  }
}

output "endpoint" {
  value = aws_eks_cluster.this.endpoint
}

output "authority" {
  value = base64decode(aws_eks_cluster.this.certificate_authority[0].data)
}
