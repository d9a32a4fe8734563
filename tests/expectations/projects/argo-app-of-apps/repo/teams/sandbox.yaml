job:
  restartPolicy: OnFailure
