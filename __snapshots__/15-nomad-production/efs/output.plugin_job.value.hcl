job "aws-efs" {
  type = "system"
  # Above the default, so that no other job displaces it.
  priority = 90

  group "node" {
    restart {
      mode = "delay"
    }

    task "plugin" {
      driver = "docker"

      config {
        image      = "public.ecr.aws/efs-csi-driver/amazon/aws-efs-csi-driver:v3.4.1"
        args       = ["--endpoint=unix:///csi/csi.sock", "--logtostderr", "--v=2"]
        privileged = true
        # Mounts pass through tunnels in this container, which must come back at the same address.
        network_mode = "host"
        volumes      = ["/var/run/efs:/var/run/efs", "/var/amazon/efs:/var/amazon/efs"]
        # All I/O passes through the plugin, and stalls if it is killed for its memory.
        memory_hard_limit = 2048
      }

      csi_plugin {
        id             = "aws-efs"
        type           = "node"
        mount_dir      = "/csi"
        health_timeout = "2m"
      }

      resources {
        cpu    = 200
        memory = 512
      }
    }
  }
}
