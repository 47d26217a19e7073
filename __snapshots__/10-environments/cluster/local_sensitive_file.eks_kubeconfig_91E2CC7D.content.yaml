apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "shop-prod.eu-west-1"
contexts:
  - context:
      cluster: "shop-prod.eu-west-1"
      user: "shop-prod.eu-west-1"
    name: "shop-prod.eu-west-1"
current-context: "shop-prod.eu-west-1"
kind: "Config"
users:
  - name: "shop-prod.eu-west-1"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "shop-prod"
          - "--region"
          - "eu-west-1"
          - "--output"
          - "json"
        command: "aws"
