tenants:
  genomics:
    quota:
      h100: 32
  robotics:
    quota:
      h100: 8
      l40s: 8
