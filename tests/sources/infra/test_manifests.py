"""Kubernetes objects that Terraform applies."""

import pytest

from tests.support import check_project, run, write_files

FLAVOR = "apiVersion: kueue.x-k8s.io/v1beta2\nkind: ResourceFlavor\nmetadata: {name: a100}\n"
QUEUE = """\
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: team
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors:
    - name: a100
      resources:
      - name: cpu
        nominalQuota: ${QUOTA}
"""
AS_OBJECT = """{
    apiVersion = "kueue.x-k8s.io/v1beta2"
    kind       = "ClusterQueue"
    metadata   = { name = "team" }
    spec = {
      namespaceSelector = {}
      resourceGroups = [{
        coveredResources = ["cpu"]
        flavors          = [{ name = "a100", resources = [{ name = "cpu", nominalQuota = var.quota }] }]
      }]
    }
  }"""
TEMPLATE = 'templatefile("${path.module}/queue.yaml.tftpl", { QUOTA = var.quota })'
HEREDOC = "<<-YAML\n" + "".join(f"    {line}\n" for line in QUEUE.replace("QUOTA", "var.quota").splitlines()) + "  YAML"
FORMS = {
    "heredoc": ("kubectl_manifest", f"yaml_body = {HEREDOC}", "main.tf", 9),
    "yamlencode": ("kubectl_manifest", f"yaml_body = yamlencode({AS_OBJECT})", "main.tf", 8),
    "templatefile": ("kubectl_manifest", f"yaml_body = {TEMPLATE}", "queue.yaml.tftpl", 6),
    "object": ("kubernetes_manifest", f"manifest = {AS_OBJECT}", "main.tf", 8),
    "yamldecode": ("kubernetes_manifest", f"manifest = yamldecode({TEMPLATE})", "queue.yaml.tftpl", 6),
}


def project(form, variables):
    resource_type, argument, _, _ = FORMS[form]
    files = {"main.tf": f'variable "quota" {{}}\nresource "{resource_type}" "queue" {{\n  {argument}\n}}\n'}
    files |= {"queue.yaml.tftpl": QUEUE} if TEMPLATE in argument else {}
    return files | {"flavor.yaml": FLAVOR, "terraform.tfvars": variables}


def places(report):
    return [(each["rule"], each["file"], each["line"]) for each in report["findings"]]


@pytest.mark.parametrize("form", FORMS)
def test_a_wrong_value_is_reported_at_the_variable_that_set_it(tmp_path, form):
    report = check_project(tmp_path, project(form, '\nquota = "4 cores"'))
    assert places(report) == [("invalid-quantity", "terraform.tfvars", 2)]
    assert [each["file"] for each in report["findings"][0]["related"]] == [FORMS[form][2]]


@pytest.mark.parametrize("form", FORMS)
def test_a_wrong_key_is_reported_at_the_key_and_not_at_its_variable(tmp_path, form):
    files = project(form, "quota = 4")
    report = check_project(tmp_path, {name: text.replace("nominalQuota", "nominal") for name, text in files.items()})
    assert {(rule, file) for rule, file, _ in places(report)} == {("unknown-field", FORMS[form][2])}


@pytest.mark.parametrize("form", FORMS)
def test_a_wrong_field_is_reported_where_it_is_written(tmp_path, form):
    files = {
        name: text.replace("namespaceSelector", "namespaceSelektor")
        for name, text in project(form, "quota = 4").items()
    }
    assert places(check_project(tmp_path, files)) == [("unknown-field", *FORMS[form][2:])]


@pytest.mark.parametrize("form", FORMS)
def test_an_unknown_value_leaves_the_object_in_view_and_is_no_finding(declared, tmp_path, form):
    assert [each.name for each in declared(project(form, "")).manifests if each.kind == "ClusterQueue"] == ["team"]
    assert places(check_project(tmp_path)) == []


def test_a_file_that_is_applied_as_it_stands_is_in_view_once(declared):
    found = declared({"main.tf": 'resource "kubectl_manifest" "f" { yaml_body = file("f.yaml") }', "f.yaml": FLAVOR})
    assert ([each.name for each in found.manifests], found.gaps) == (["a100"], [])


def test_a_manifest_that_is_wholly_unknown_is_counted(declared):
    found = declared({"main.tf": 'resource "kubectl_manifest" "f" { yaml_body = data.http.f.response_body }'})
    assert found.gaps == ["a manifest in Terraform depends on values that are unknown"]


def test_the_kubernetes_providers_resources_are_converted_as_it_converts_them(declared, tmp_path):
    text = """\
        resource "kubernetes_namespace_v1" "team" {
          metadata {
            name   = "team"
            labels = { managed = true }
          }
        }
        resource "kubernetes_priority_class" "high" {
          metadata { name = "high" }
          value = "100"
        }
        """
    namespace, priority_class = declared({"main.tf": text}).manifests
    assert (namespace.title, namespace.labels) == ("Namespace team", {"managed": "true"})
    assert (priority_class.title, priority_class.data["value"]) == ("PriorityClass high", 100)
    assert places(check_project(tmp_path)) == []


def test_only_a_priority_classs_value_becomes_a_number(declared):
    spec = '{ dnsConfig = { options = [{ value = 5 }] }, parameters = [{ value = "5" }] }'
    manifest = f'{{ apiVersion = "v1", kind = "Pod", spec = {spec} }}'
    (pod,) = declared({"main.tf": f'resource "kubernetes_manifest" "p" {{ manifest = {manifest} }}'}).manifests
    assert pod.spec == {"dnsConfig": {"options": [{"value": "5"}]}, "parameters": [{"value": "5"}]}


@pytest.mark.parametrize(("form", "line"), [("heredoc", 4), ("yamlencode", 4), ("object", 4)])
def test_migrate_reports_a_v1beta1_object_and_leaves_the_file(tmp_path, form, line):
    text = project(form, "")["main.tf"].replace("v1beta2", "v1beta1") + '# apiVersion = "kueue.x-k8s.io/v1beta1"\n'
    write_files(tmp_path, {"main.tf": text})
    result = run("migrate", ".", folder=tmp_path)
    assert (result.exit_code, (tmp_path / "main.tf").read_text()) == (1, text)
    assert f"main.tf:{line}" in result.output
    assert result.output.count("it is written in Terraform") == 1


@pytest.mark.parametrize(("server_side", "rules"), [("true", set()), ("false", {"missing-field"})])
def test_part_of_a_workload_is_no_error_if_it_is_applied_server_side(tmp_path, server_side, rules):
    body = '{ apiVersion = "apps/v1", kind = "DaemonSet", metadata = { name = "p" }, spec = { minReadySeconds = 1 } }'
    text = f'resource "kubectl_manifest" "p" {{\nyaml_body = yamlencode({body})\nserver_side_apply = {server_side}\n}}'
    assert {rule for rule, _, _ in places(check_project(tmp_path, {"main.tf": text}))} == rules


PATH_DOCUMENTS = (
    'data "kubectl_path_documents" "d" {\n pattern = "${path.module}/queues/*.yaml"\n vars = { QUOTA = var.quota }\n}'
)
FILE_DOCUMENTS = (
    'data "kubectl_file_documents" "d" {\n content = templatefile("queues/a.yaml", { QUOTA = var.quota })\n}'
)
SETS_OF_FILES = {
    "fileset": (
        "",
        'for_each = fileset(path.module, "**/a.{yaml,yml}")',
        "templatefile(each.value, { QUOTA = var.quota })",
    ),
    "path documents": (PATH_DOCUMENTS, "for_each = toset(data.kubectl_path_documents.d.documents)", "each.value"),
    "file documents": (FILE_DOCUMENTS, "for_each = data.kubectl_file_documents.d.manifests", "each.value"),
    "counted documents": (
        PATH_DOCUMENTS,
        "count = length(data.kubectl_path_documents.d.documents)",
        "element(data.kubectl_path_documents.d.documents, count.index)",
    ),
}


@pytest.mark.parametrize("form", SETS_OF_FILES)
@pytest.mark.parametrize(("variables", "quota"), [("quota = 8", 8), ("", "${QUOTA}")])
def test_templates_that_a_pattern_finds_are_rendered(declared, form, variables, quota):
    data, repeat, body = SETS_OF_FILES[form]
    main = f'variable "quota" {{}}\n{data}\nresource "kubectl_manifest" "q" {{\n{repeat}\nyaml_body = {body}\n}}\n'
    project = declared({"main.tf": main, "terraform.tfvars": variables, "queues/a.yaml": f"{FLAVOR}---\n{QUEUE}"})
    assert [each.kind for each in project.manifests] == ["ResourceFlavor", "ClusterQueue"]
    assert project.manifests[1].spec["resourceGroups"][0]["flavors"][0]["resources"][0]["nominalQuota"] == quota


@pytest.mark.parametrize(
    "arguments", ['"/", "**"', '"..", "*"', '".", "../*"', '".", "/etc/*"', '"none", "*"', '".", 1']
)
def test_a_fileset_with_no_file_of_the_project_is_unknown(declared, arguments):
    main = f'resource "aws_eks_node_group" "g" {{\n scaling_config {{ max_size = length(fileset({arguments})) }}\n}}'
    assert "maxSize" in declared({"main.tf": main}).pools["g"].spec["unknown"]
