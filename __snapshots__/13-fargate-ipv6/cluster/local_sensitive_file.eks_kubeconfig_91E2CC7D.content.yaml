apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "nodeless.eu-central-1"
contexts:
  - context:
      cluster: "nodeless.eu-central-1"
      user: "nodeless.eu-central-1"
    name: "nodeless.eu-central-1"
current-context: "nodeless.eu-central-1"
kind: "Config"
users:
  - name: "nodeless.eu-central-1"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "nodeless"
          - "--region"
          - "eu-central-1"
          - "--output"
          - "json"
        command: "aws"
