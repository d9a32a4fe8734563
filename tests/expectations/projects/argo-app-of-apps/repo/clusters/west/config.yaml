cluster:
  name: west
  tier: Dev
