"""Charts that Terraform installs with `helm_release`."""

import shutil

import pytest

from tests.cluster.scheduler.projects import GPU, Result, job
from tests.resolve.objects import gaps
from tests.support import check_project

needs_helm = pytest.mark.skipif(not shutil.which("helm"), reason="needs helm")

FLAVOR = "apiVersion: kueue.x-k8s.io/v1beta2\nkind: ResourceFlavor\nmetadata: {name: any}\n"
QUEUES = """apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: team}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - name: any
      resources:
      - name: cpu
        nominalQuota: {{ .Values.quota.cpu }}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: team}
"""
QUEUED = job(limits={"cpu": 8}).replace("research}", "research, labels: {kueue.x-k8s.io/queue-name: main}}")
PROJECT = {
    "charts/queues/Chart.yaml": "apiVersion: v2\nname: queues\nversion: 0.1.0\n",
    "charts/queues/values.yaml": "quota: {cpu: 0}\n",
    "charts/queues/templates/queues.yaml": QUEUES,
    "flavor.yaml": FLAVOR,
    "job.yaml": QUEUED,
    "terraform/values.yaml": "quota:\n  cpu: ${cpu}\n",
}
FORMS = {
    "set blocks": 'set {\n name = "quota.cpu"\n value = var.cpu\n }',
    "a set list": 'set = [{ name = "quota.cpu", value = var.cpu }]',
    "yamlencode": "values = [yamlencode({ quota = { cpu = var.cpu } })]",
    "templatefile": 'values = [templatefile("values.yaml", { cpu = var.cpu })]',
    "a heredoc": "values = [<<-EOT\n  quota:\n    cpu: ${var.cpu}\n  EOT\n]",
    "set over values": 'values = ["quota: {cpu: 99}"]\nset = [{ name = "quota.cpu", value = var.cpu }]',
}


def release(settings, chart='chart = "${path.module}/../charts/queues"'):
    return f"""variable "cpu" {{}}
resource "helm_release" "queues" {{
  name      = "queues"
  namespace = "research"
  {chart}
  {settings}
}}
"""


@needs_helm
@pytest.mark.parametrize("form", FORMS)
def test_a_local_chart_gets_its_values_and_a_finding_their_line(tmp_path, form):
    files = PROJECT | {"terraform/main.tf": release(FORMS[form])}
    assert Result(tmp_path, files | {"terraform/terraform.tfvars": "cpu = 8\n"}).said == []
    result = Result(tmp_path, files | {"terraform/terraform.tfvars": "cpu = 4\n"})
    assert result.said == [("error", "quota-exceeded", 13)]
    assert ("terraform/terraform.tfvars", 1) in result.related


@needs_helm
def test_the_repository_may_be_a_folder(tmp_path):
    main = release('values = ["quota: {cpu: 8}"]', 'repository = "../charts"\n  chart = "queues"')
    result = Result(tmp_path, PROJECT | {"terraform/main.tf": main})
    assert (result.said, result.job["clusterQueue"]) == ([], "team")


@needs_helm
@pytest.mark.parametrize(
    "settings",
    [
        FORMS["a set list"],
        FORMS["templatefile"],
        "values = [data.http.values.body]",
        "values = var.cpu",
        'values = ["[not yaml"]',
        "set = var.cpu",
        'set_sensitive = [{ name = "quota.cpu", value = "1" }]',
    ],
)
def test_an_unknown_value_is_not_taken_for_the_charts_default(tmp_path, settings):
    result = Result(tmp_path, PROJECT | {"terraform/main.tf": release(settings)})
    assert (result.said, result.outcome) == ([], "unknown")


@needs_helm
def test_a_chart_that_does_not_render_is_counted(tmp_path):
    report = check_project(tmp_path, PROJECT | {"terraform/main.tf": release('values = ["quota: 1"]')})
    assert [each for each in report["findings"] if each["severity"] != "note"] == []
    assert "charts/queues does not render with the values that Terraform gives it" in gaps(report)


def kueue(values=""):
    return f"""variable "release" {{ default = "0.18.1" }}
resource "helm_release" "kueue" {{
  repository = "oci://registry.k8s.io/kueue/charts"
  chart      = "kueue"
  version    = var.release
  {values}
}}
"""


def test_kueues_version_may_come_from_a_variable(tmp_path):
    files = {"main.tf": kueue(), "terraform.tfvars": '\nrelease = "0.17.2"\n', "flavor.yaml": FLAVOR}
    (target,) = check_project(tmp_path, files)["targets"]
    assert (target["kueue"]["version"], target["kueue"]["source"]) == ("0.17", "pinned in terraform.tfvars:2")


ENCODED = """values = [yamlencode({ managerConfig = { controllerManagerConfigYaml = yamlencode({
    apiVersion   = "config.kueue.x-k8s.io/v1beta2"
    kind         = "Configuration"
    integrations = { frameworks = ["batch/jobs"] }
  }) } })]"""
HEREDOC = """values = [<<-EOT
    managerConfig:
      controllerManagerConfigYaml: |
        {apiVersion: config.kueue.x-k8s.io/v1beta2, kind: Configuration, integrations: {frameworks: [batch/jobs]}}
    EOT
  ]"""


@pytest.mark.parametrize("values", [ENCODED, HEREDOC])
def test_kueues_configuration_is_checked_on_its_line(tmp_path, values):
    (finding,) = check_project(tmp_path, {"main.tf": kueue(values)})["findings"]
    assert (finding["file"], finding["line"]) == ("main.tf", 9)
    assert "batch/jobs" in finding["message"]


@pytest.mark.parametrize(("pods", "outcome"), [(4, "ok"), (5, "partial")])
def test_the_device_plugins_settings_may_be_in_a_heredoc(tmp_path, pods, outcome):
    main = """resource "aws_eks_node_group" "gpu" {
  instance_types = ["g4dn.4xlarge"]
  labels         = { team = "ml" }
  scaling_config { max_size = 1 }
}
resource "kubernetes_config_map" "sharing" {
  metadata { name = "sharing" }
  data = {
    any = <<-EOT
      version: v1
      sharing:
        timeSlicing:
          resources: [{name: nvidia.com/gpu, replicas: 4}]
    EOT
  }
}
resource "helm_release" "operator" {
  chart = "gpu-operator"
  set {
    name  = "devicePlugin.config.default"
    value = "any"
  }
}
"""
    assert Result(tmp_path, {"main.tf": main, "job.yaml": job({"team": "ml"}, {GPU: 1}, pods)}).outcome == outcome
