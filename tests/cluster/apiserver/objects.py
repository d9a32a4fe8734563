"""Small manifests for the apply gate's tests. Line numbers in the tests count on these layouts."""

from tests import support


def kueue(kind, spec="{}", version="v1beta2"):
    """The spec is on line 4."""
    return f"apiVersion: kueue.x-k8s.io/{version}\nkind: {kind}\nmetadata: {{name: main}}\nspec: {spec}\n"


def queue(fields="", version="v1beta2"):
    return kueue("ClusterQueue", f"{{namespaceSelector: {{}}, {fields}}}", version)


def job(spec="", pod="", container="", labels=""):
    """The Job's own fields are on line 5, the pod's on line 9 and the container's on line 13."""
    return f"""\
apiVersion: batch/v1
kind: Job
metadata: {{name: train, namespace: research, labels: {{{labels}}}}}
spec:
  {spec}
  template:
    spec:
      restartPolicy: Never
      {pod}
      containers:
      - name: main
        image: trainer:1
        {container}
"""


def check(text, **options):
    return support.check(text, closed_world=False, **options)


def only(text, **options):
    (finding,) = check(text, **options)
    return finding


def place(finding):
    return finding["severity"], finding["rule"], finding["line"]
