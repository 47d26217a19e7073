variable "copies" {
  type = number
}

job "report" {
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
