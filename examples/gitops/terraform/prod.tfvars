cluster      = "prod"
machine_type = "a2-highgpu-4g"
