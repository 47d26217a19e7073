apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "auto.us-west-2"
contexts:
  - context:
      cluster: "auto.us-west-2"
      user: "auto.us-west-2"
    name: "auto.us-west-2"
current-context: "auto.us-west-2"
kind: "Config"
users:
  - name: "auto.us-west-2"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "auto"
          - "--region"
          - "us-west-2"
          - "--output"
          - "json"
        command: "aws"
