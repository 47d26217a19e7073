apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "shared.us-east-2"
contexts:
  - context:
      cluster: "shared.us-east-2"
      user: "shared.us-east-2"
    name: "shared.us-east-2"
current-context: "shared.us-east-2"
kind: "Config"
users:
  - name: "shared.us-east-2"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "shared"
          - "--region"
          - "us-east-2"
          - "--output"
          - "json"
        command: "aws"
