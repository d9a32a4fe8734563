environment    = "prod"
max_a100_nodes = 4
