# Serves the files of the volume "site". Drydock hands this file to Nomad byte for byte.
job "site" {
  group "web" {
    network {
      port "http" {
        to = 8080
      }
    }

    volume "site" {
      type            = "csi"
      source          = "site"
      access_mode     = "multi-node-multi-writer"
      attachment_mode = "file-system"
      read_only       = true
    }

    task "nginx" {
      driver = "docker"

      config {
        image   = "public.ecr.aws/nginx/nginx-unprivileged:1.28"
        ports   = ["http"]
        volumes = ["local/site.conf:/etc/nginx/conf.d/default.conf"]
      }

      env {
        SERVED_BY = "${node.unique.name}"
      }

      template {
        destination = "local/site.conf"
        data        = <<-EOT
          server {
            listen {{ env "NOMAD_PORT_http" }};
            root /srv/site;
            add_header X-Served-By '{{ env "node.unique.name" }}';
          }
        EOT
      }

      volume_mount {
        volume      = "site"
        destination = "/srv/site"
        read_only   = true
      }
    }
  }
}
