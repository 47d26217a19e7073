[OUTPUT]
    Name cloudwatch_logs
    Match kube.*
    region us-west-2
    log_group_name ${aws_cloudwatch_log_group.logs_group_F4848128.name}
    log_stream_prefix pod-
    auto_create_group false
