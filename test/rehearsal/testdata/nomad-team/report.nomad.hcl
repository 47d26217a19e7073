variable "greeting" {
  type = string
}

variable "copies" {
  type    = number
  default = 1
}

job "report" {
  namespace = "reports"
  node_pool = "batch"
  meta {
    greeting = var.greeting
  }

  group "report" {
    count = var.copies
    task "report" {
      driver = "docker"
      config {
        image = "report:1"
      }
    }
  }
}
