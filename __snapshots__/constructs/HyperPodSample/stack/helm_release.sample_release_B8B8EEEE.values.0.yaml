drydockObjects:
  - apiVersion: "v1"
    kind: "Service"
    metadata:
      name: "training-sample"
    spec:
      clusterIP: "None"
      publishNotReadyAddresses: true
      selector:
        app: "training-sample"
  - apiVersion: "batch/v1"
    kind: "Job"
    metadata:
      labels:
        app: "training-sample"
        kueue.x-k8s.io/queue-name: "hyperpod-ns-vision-localqueue"
      name: "training-sample-a9ea8a47"
    spec:
      backoffLimit: 2
      completionMode: "Indexed"
      completions: 2
      parallelism: 2
      template:
        metadata:
          labels:
            app: "training-sample"
            sidecar.istio.io/inject: "false"
        spec:
          automountServiceAccountToken: false
          containers:
            - command:
                - "torchrun"
                - "--nnodes=2"
                - "--nproc-per-node=gpu"
                - "--node-rank=$(JOB_COMPLETION_INDEX)"
                - "--master-addr=training-sample-a9ea8a47-0.training-sample"
                - "--no-python"
                - "python"
                - "-c"
                - "import os, torch\ntorch.cuda.set_device(int(os.environ[\"LOCAL_RANK\"]))\ntorch.distributed.init_process_group(\"nccl\")\nmodel = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1024, 1).cuda())\noptimizer = torch.optim.SGD(model.parameters(), lr=0.01)\nfor step in range(1000):\n    x = torch.randn(256, 1024, device=\"cuda\")\n    loss = torch.nn.functional.mse_loss(model(x), x.sum(1, keepdim=True))\n    optimizer.zero_grad()\n    loss.backward()\n    optimizer.step()\nif torch.distributed.get_rank() == 0:\n    torch.save(model.module.state_dict(), \"/data/training-sample.pt\")\n    print(\"trained on\", torch.distributed.get_world_size(), \"GPUs to a loss of\", loss.item())\ntorch.distributed.destroy_process_group()\n"
              env:
                - name: "NCCL_DEBUG"
                  value: "INFO"
              image: "public.ecr.aws/deep-learning-containers/pytorch-training:2.8.0-gpu-py312-cu129-ubuntu22.04-ec2"
              name: "train"
              resources:
                limits:
                  nvidia.com/gpu: 8
                  vpc.amazonaws.com/efa: 32
              volumeMounts:
                - mountPath: "/data"
                  name: "data"
                - mountPath: "/dev/shm"
                  name: "shared-memory"
          nodeSelector:
            sagemaker.amazonaws.com/instance-group-name: "gpus"
          restartPolicy: "Never"
          subdomain: "training-sample"
          tolerations:
            - key: "gpu"
              operator: "Exists"
          volumes:
            - name: "data"
              persistentVolumeClaim:
                claimName: "data"
            - emptyDir:
                medium: "Memory"
              name: "shared-memory"
#${sensitive("")}
