localQueueName: default
preemption:
  withinClusterQueue: LowerPriority
tenants: {}
