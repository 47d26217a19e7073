apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "elastic.us-east-2"
contexts:
  - context:
      cluster: "elastic.us-east-2"
      user: "elastic.us-east-2"
    name: "elastic.us-east-2"
current-context: "elastic.us-east-2"
kind: "Config"
users:
  - name: "elastic.us-east-2"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "elastic"
          - "--region"
          - "us-east-2"
          - "--output"
          - "json"
        command: "aws"
