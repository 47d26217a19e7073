apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "everything.us-west-2"
contexts:
  - context:
      cluster: "everything.us-west-2"
      user: "everything.us-west-2"
    name: "everything.us-west-2"
current-context: "everything.us-west-2"
kind: "Config"
users:
  - name: "everything.us-west-2"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "everything"
          - "--region"
          - "us-west-2"
          - "--output"
          - "json"
        command: "aws"
