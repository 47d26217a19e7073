job "@INGRESS@" {
  type      = "system"
  node_pool = "@POOL@"
  # Above the default, so that no other job displaces it.
  priority = 80

  update {
    max_parallel = 1
  }

  group "traefik" {
    network {
      port "web" {
        static = @WEB_PORT@
      }
      port "ping" {
        static = @PING_PORT@
      }
    }

    restart {
      mode = "delay"
    }

    task "proxy" {
      driver = "docker"

      # Traefik takes it from NOMAD_TOKEN. It may read services, and little else.
      identity {
        env         = true
        change_mode = "restart"
      }

      config {
        image        = "@IMAGE@"
        network_mode = "host"
        args = [
          "--global.checkNewVersion=false",
          "--global.sendAnonymousUsage=false",
          "--entryPoints.web.address=${NOMAD_ADDR_web}",
          "--entryPoints.web.asDefault=true",
          "--entryPoints.web.forwardedHeaders.trustedIPs=@TRUSTED@",
          # Long enough for the load balancer to see /ping fail, and send no more.
          "--entryPoints.web.transport.lifeCycle.requestAcceptGraceTimeout=15s",
          "--entryPoints.ping.address=${NOMAD_ADDR_ping}",
          "--entryPoints.ping.transport.lifeCycle.requestAcceptGraceTimeout=15s",
          "--ping.entryPoint=ping",
          "--providers.nomad.endpoint.address=unix://${NOMAD_SECRETS_DIR}/api.sock",
          "--providers.nomad.exposedByDefault=false",
          "--providers.nomad.namespaces=@NAMESPACES@",
          "--providers.nomad.refreshInterval=5s",
          "--providers.nomad.stale=true",
        ]
      }

      kill_timeout = "30s"

      resources {
        cpu    = 200
        memory = @MEMORY@
      }
    }
  }
}
