cluster:
  name: east
  tier: Prod
