resources:
  - flavors.yaml
  - release.yaml
configurations:
  - name-references.yaml
