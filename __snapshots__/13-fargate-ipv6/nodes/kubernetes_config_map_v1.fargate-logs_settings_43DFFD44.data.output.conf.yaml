[OUTPUT]
    Name cloudwatch_logs
    Match kube.*
    region eu-central-1
    log_group_name ${aws_cloudwatch_log_group.fargate-logs_group_C3C8BAA8.name}
    log_stream_prefix pod-
    auto_create_group false
