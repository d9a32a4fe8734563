clusterQueues:
  - name: training
    tier: gold
    flavors:
      - name: h100
        resources:
          - {name: nvidia.com/gpu, nominalQuota: 32}
  - name: experiments
    tier: silver
    flavors:
      - name: l40s
        resources:
          - {name: nvidia.com/gpu, nominalQuota: 8}
