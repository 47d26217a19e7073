apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "research.us-west-2"
contexts:
  - context:
      cluster: "research.us-west-2"
      user: "research.us-west-2"
    name: "research.us-west-2"
current-context: "research.us-west-2"
kind: "Config"
users:
  - name: "research.us-west-2"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "research"
          - "--region"
          - "us-west-2"
          - "--output"
          - "json"
        command: "aws"
