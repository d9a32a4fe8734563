clusterQueues:
  - name: experiments
    tier: silver
    flavors:
      - name: l40s
        resources:
          - {name: nvidia.com/gpu, nominalQuota: 4}
