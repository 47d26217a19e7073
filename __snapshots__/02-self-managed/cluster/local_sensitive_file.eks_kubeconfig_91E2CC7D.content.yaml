apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "eks-example.ap-northeast-1"
contexts:
  - context:
      cluster: "eks-example.ap-northeast-1"
      user: "eks-example.ap-northeast-1"
    name: "eks-example.ap-northeast-1"
current-context: "eks-example.ap-northeast-1"
kind: "Config"
users:
  - name: "eks-example.ap-northeast-1"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "eks-example"
          - "--region"
          - "ap-northeast-1"
          - "--output"
          - "json"
        command: "aws"
