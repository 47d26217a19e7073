apiVersion: "v1"
clusters:
  - cluster:
      certificate-authority-data: "${aws_eks_cluster.eks_cluster_55B0C966.certificate_authority[0].data}"
      server: "${aws_eks_cluster.eks_cluster_55B0C966.endpoint}"
    name: "mesh.ap-northeast-2"
contexts:
  - context:
      cluster: "mesh.ap-northeast-2"
      user: "mesh.ap-northeast-2"
    name: "mesh.ap-northeast-2"
current-context: "mesh.ap-northeast-2"
kind: "Config"
users:
  - name: "mesh.ap-northeast-2"
    user:
      exec:
        apiVersion: "client.authentication.k8s.io/v1beta1"
        args:
          - "eks"
          - "get-token"
          - "--cluster-name"
          - "mesh"
          - "--region"
          - "ap-northeast-2"
          - "--output"
          - "json"
        command: "aws"
