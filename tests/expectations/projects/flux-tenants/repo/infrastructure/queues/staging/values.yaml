tenants:
  genomics:
    quota:
      h100: 8
  robotics:
    quota:
      l40s: 8
