apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: gpu
spec:
  nodeLabels:
    cloud.google.com/gke-accelerator: {{ .Values.accelerator }}
