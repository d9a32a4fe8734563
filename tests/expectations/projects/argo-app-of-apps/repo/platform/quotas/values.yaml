clusterQueues: []
