job "@SAMPLE@" {
  group "redis" {
    # A client that is cut off stops Redis before another starts on the same files.
    disconnect {
      stop_on_client_after = "1m"
    }

    volume "data" {
      type            = "csi"
      source          = "@VOLUME@"
      access_mode     = "multi-node-multi-writer"
      attachment_mode = "file-system"
    }

    task "redis" {
      driver = "docker"
      # As root the image would chown /data, which an access point refuses.
      user = "redis"

      config {
        image = "public.ecr.aws/docker/library/redis:7.4"
        args  = ["redis-server", "--appendonly", "yes", "--bind", "127.0.0.1"]
      }

      volume_mount {
        volume      = "data"
        destination = "/data"
      }

      resources {
        cpu    = 200
        memory = 256
      }
    }
  }
}
