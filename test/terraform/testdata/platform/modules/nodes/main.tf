variable "cluster" {}
variable "subnets" {}
variable "instance_type" {}

resource "aws_iam_role" "this" {
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each   = toset(["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryPullOnly"])
  role       = aws_iam_role.this.name
  policy_arn = "arn:aws:iam::aws:policy/${each.value}"
}

resource "aws_eks_node_group" "this" {
  cluster_name   = var.cluster.name
  node_role_arn  = aws_iam_role.this.arn
  subnet_ids     = var.subnets
  ami_type       = "AL2023_x86_64_STANDARD"
  instance_types = [var.instance_type]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 2
  }

  depends_on = [aws_iam_role_policy_attachment.this]
}
