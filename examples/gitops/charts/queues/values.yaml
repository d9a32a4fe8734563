accelerator: nvidia-tesla-a100
teams: []
