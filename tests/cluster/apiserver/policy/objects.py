"""Small clusters with policies. Line numbers in the tests count on these layouts."""

import yaml

QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
TOLERATION = {"key": "pool", "value": "ml", "effect": "NoSchedule"}
CLUSTER = """\
apiVersion: v1
kind: Namespace
metadata: {name: lab, labels: {team: vision}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: shared}
spec:
  namespaceSelector: {}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: any, resources: [{name: cpu, nominalQuota: 8}]}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: lab}
spec: {clusterQueue: shared}
"""
TAINTED_NODES = yaml.dump({"nodePools": [{"name": "ml", "allocatable": {"cpu": 64}, "taints": [TOLERATION]}]})


def job(cpu=1, labels="", pod=""):
    """The labels are on line 3, `pod` on line 8 and the cpu on line 12."""
    return f"""\
apiVersion: batch/v1
kind: Job
metadata: {{name: train, namespace: lab, labels: {{{labels}}}}}
spec:
  template:
    spec:
      restartPolicy: Never
      {pod}
      containers:
      - name: main
        image: app:1
        resources: {{requests: {{cpu: {cpu}}}}}
"""


def as_yaml(*documents):
    return yaml.dump_all(documents, sort_keys=False, width=1000)


def resource_rule(kind):
    group = {"Job": "batch", "Pod": ""}[kind]
    return {"apiGroups": [group], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": [f"{kind.lower()}s"]}


def applying(expression):
    return {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}


def patching(expression):
    return {"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}


def mutating_policy(kind, *mutations, name="defaults", version="v1", selector=None, **spec):
    """A MutatingAdmissionPolicy and its binding."""
    head = {"apiVersion": f"admissionregistration.k8s.io/{version}", "metadata": {"name": name}}
    match = {"resourceRules": [resource_rule(kind)], "objectSelector": {"matchLabels": selector or {}}}
    spec = {"reinvocationPolicy": "Never", "matchConstraints": match, "mutations": list(mutations), **spec}
    return as_yaml(
        {**head, "kind": "MutatingAdmissionPolicy", "spec": spec},
        {**head, "kind": "MutatingAdmissionPolicyBinding", "spec": {"policyName": name}},
    )


def kyverno(kind, resources=None, metadata=None, spec=None, **rule):
    """A ClusterPolicy with one rule, or a Policy if `metadata` has a namespace."""
    metadata = {"name": "defaults", **(metadata or {})}
    rule = {"name": "first", "match": {"any": [{"resources": {"kinds": [kind], **(resources or {})}}]}, **rule}
    head = {"apiVersion": "kyverno.io/v1", "kind": "Policy" if "namespace" in metadata else "ClusterPolicy"}
    return as_yaml({**head, "metadata": metadata, "spec": {"rules": [rule], **(spec or {})}})


def kyverno_cel(policy_kind, kind, **spec):
    head = {"apiVersion": "policies.kyverno.io/v1", "kind": policy_kind, "metadata": {"name": "defaults"}}
    return as_yaml({**head, "spec": {"matchConstraints": {"resourceRules": [resource_rule(kind)]}, **spec}})


def files(policy, workload, nodes=False):
    config = {".kqlint.yaml": TAINTED_NODES} if nodes else {}
    return {"cluster.yaml": CLUSTER, "policy.yaml": policy.encode(), "job.yaml": workload, **config}


def places(report):
    return [(each["severity"], each["rule"], each["file"], each["line"]) for each in report["findings"]]


def line_with(text, part):
    return next(number for number, line in enumerate(text.splitlines(), 1) if part in line)


def gaps(report):
    """Less the one that every project without nodes has."""
    return [each["reason"] for each in report["notJudged"] if not each["reason"].startswith("no nodes")]
