kueue:
  enablePrometheus: false
