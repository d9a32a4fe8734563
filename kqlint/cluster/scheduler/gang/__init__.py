"""The schedulers that have queues or gangs of their own: Volcano, KAI and coscheduling."""
