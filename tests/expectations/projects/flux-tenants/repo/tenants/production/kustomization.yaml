resources:
  - ../base/genomics
  - ../base/robotics
  - ../base/priorities
