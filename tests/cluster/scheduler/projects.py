"""Small projects for the tests of pools and machines."""

import json
from pathlib import Path

from kqlint.engine.explain import run_explain
from kqlint.report.json_format import explanation_fields
from kqlint.sources.options import Options
from tests.support import check_project, inside

GPU = "nvidia.com/gpu"
TYPE = "node.kubernetes.io/instance-type"
ACCELERATOR = "cloud.google.com/gke-accelerator"


def job(selector=None, limits=None, pods=1, **spec):
    """The parallelism is on line 5, the selector on line 9 and the limits on line 13."""
    more = "".join(f"      {key}: {json.dumps(value)}\n" for key, value in spec.items())
    return f"""apiVersion: batch/v1
kind: Job
metadata: {{name: train, namespace: research}}
spec:
  parallelism: {pods}
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {json.dumps(selector or {})}
      containers:
      - name: main
        image: trainer:1
        resources: {{limits: {json.dumps(limits or {"cpu": 1})}}}
{more}"""


def node_pool(*requirements, limits=None, labels=None, node_class="EC2NodeClass", name="gpu"):
    """Each requirement is a key, an operator and its values. The limits are on line 5, and these from line 11."""
    listed = "".join(
        f"      - {json.dumps({'key': key, 'operator': operator, 'values': values})}\n"
        for key, operator, *values in requirements
    )
    return f"""apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {{name: {name}}}
spec:
  limits: {json.dumps(limits or {})}
  template:
    metadata: {{labels: {json.dumps(labels or {})}}}
    spec:
      nodeClassRef: {{kind: {node_class}, name: default}}
      requirements:
{listed}"""


def gke_pool(machine="g2-standard-48", most=4, config="", name="gpu", cluster="ml"):
    """The size limit is on line 4, the machine type on line 6, and further `config` starts on line 7."""
    return f"""resource "google_container_node_pool" "{name}" {{
  name    = "{name}"
  cluster = "{cluster}"
  autoscaling {{ total_max_node_count = {most} }}
  node_config {{
    machine_type = {json.dumps(machine) if not machine.startswith("var.") else machine}
    {config}
  }}
}}
"""


def gke_cluster(settings="", name="ml"):
    return f"""resource "google_container_cluster" "main" {{
  name                     = "{name}"
  location                 = "us-central1-a"
  remove_default_node_pool = true
  {settings}
}}
"""


class Result:
    """`said` has the severity, rule and line of each error and warning. `outcome` is that of the Job `train`."""

    def __init__(self, folder, files):
        report = check_project(folder, files)
        self.findings = [each for each in report["findings"] if each["severity"] != "note"]
        self.findings = [each for each in self.findings if each["rule"] != "deprecated-field"]
        self.notes = [each["rule"] for each in report["findings"] if each["severity"] == "note"]
        self.said = [(each["severity"], each["rule"], each["line"]) for each in self.findings]
        with inside(Path(folder)):
            objects = explanation_fields(run_explain(Options()))["objects"]
        self.job = next((each for each in objects if each["name"] == "train"), None)
        self.outcome = self.job and self.job["outcome"]

    @property
    def message(self):
        return self.findings[0]["message"]

    @property
    def related(self):
        return {(each["file"], each["line"]) for each in self.findings[0]["related"]}
