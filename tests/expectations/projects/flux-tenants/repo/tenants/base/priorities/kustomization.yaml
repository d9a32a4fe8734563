resources:
  - classes.yaml
