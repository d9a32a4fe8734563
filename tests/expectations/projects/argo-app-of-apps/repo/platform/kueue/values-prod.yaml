kueue:
  enablePrometheus: true
