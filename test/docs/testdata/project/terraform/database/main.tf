output "bucket_arn" { value = "arn:aws:s3:::reports" }
output "endpoint" { value = "database.example.com" }
output "port" { value = 5432 }
output "secret_arn" { value = "arn:aws:secretsmanager:us-west-2:123456789012:secret:database-AbCdEf" }
