apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-train
  labels:
    kueue.x-k8s.io/queue-name: batch
spec:
  parallelism: {{ .Values.job.workers }}
  completions: {{ .Values.job.workers }}
  template:
    spec:
      restartPolicy: {{ .Values.job.restartPolicy }}
      containers:
        - name: main
          image: {{ .Values.job.image }}
          {{- with .Values.job.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
