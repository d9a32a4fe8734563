"""Small manifests with fixed line numbers, for tests of what is in view."""

KUEUE = "apiVersion: kueue.x-k8s.io/v1beta2\n"
QUEUE_LINE, GPU_LINE, FLAVOR_LINE, QUOTA_LINE = 7, 16, 9, 14


def together(*documents):
    return "---\n".join(documents)


def flavor(name="a100", spec="{}"):
    return f"{KUEUE}kind: ResourceFlavor\nmetadata: {{name: {name}}}\nspec: {spec}\n"


def cluster_queue(name="pool", gpus=8, flavor="a100", more=""):
    return f"""{KUEUE}kind: ClusterQueue
metadata: {{name: {name}}}
spec:
  namespaceSelector: {{}}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: {flavor}
      resources:
      - {{name: cpu, nominalQuota: 64}}
      - {{name: memory, nominalQuota: 1Ti}}
      - name: nvidia.com/gpu
        nominalQuota: {gpus}
  {more}
"""


def local_queue(name="training", namespace="research", leads_to="pool"):
    where = f"  namespace: {namespace}\n" if namespace else ""
    return f"{KUEUE}kind: LocalQueue\nmetadata:\n  name: {name}\n{where}spec:\n  clusterQueue: {leads_to}\n"


def queues(gpus=8, namespace="research", more=""):
    return together(cluster_queue(gpus=gpus, more=more), flavor(), local_queue(namespace=namespace))


def job(gpus=1, queue="training", namespace="research", name="train", pod=""):
    where = f"namespace: {namespace}" if namespace else ""
    label = f"kueue.x-k8s.io/queue-name: {queue}" if queue else "team: vision"
    return f"""apiVersion: batch/v1
kind: Job
metadata:
  name: {name}
  {where}
  labels:
    {label}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: trainer:1
        resources:
          limits: {{nvidia.com/gpu: {gpus}}}
      {pod}
"""


def said(report):
    """Each finding as (severity, rule, file, line)."""
    return [(each["severity"], each["rule"], each["file"], each["line"]) for each in report["findings"]]


def errors(report):
    return [each[1:] for each in said(report) if each[0] == "error"]


def gaps(report):
    return "\n".join(each["reason"] for each in report["notJudged"])


def too_big(file="job.yaml", line=GPU_LINE):
    return ("error", "quota-exceeded", file, line)


def wrong_values(value):
    """The same data, with each value in turn replaced by one of every type."""
    yield from (None, True, 7, "text", [], [None], {}, {"key": None})
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for wrong in wrong_values(value[key]):
            yield value | {key: wrong} if isinstance(value, dict) else [*value[:key], wrong, *value[key + 1 :]]
