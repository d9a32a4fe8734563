# Not an Application yet.
notes: move the queues to the chart of each team
