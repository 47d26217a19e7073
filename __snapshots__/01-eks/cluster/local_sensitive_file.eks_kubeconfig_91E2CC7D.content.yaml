apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "demo.us-west-2"
contexts:
  - context:
      cluster: "demo.us-west-2"
      user: "demo.us-west-2"
    name: "demo.us-west-2"
current-context: "demo.us-west-2"
kind: "Config"
users:
  - name: "demo.us-west-2"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "demo"
          - "--region"
          - "us-west-2"
          - "--output"
          - "json"
        command: "aws"
