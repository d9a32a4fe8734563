"""Templates by their endings, and the examples in Markdown."""

import re
from textwrap import indent

import pytest
import yaml

from tests.support import ROOT, check_project, run, write_files

JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: ${IMAGE}
        resources: {limits: {memory: 4 gigs}}
"""
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: a, labels: {a: 1}}\n"
TEMPLATES = ["a.yaml.template", "a.yaml-template", "a.yaml.tpl", "a.yml_template", "a.YAML.IN", "a.yaml.j2"]


def places(report):
    return [(each["rule"], each["file"], each["line"], each["column"]) for each in report["findings"]]


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_is_read_if_it_holds_a_job(tmp_path, name):
    report = check_project(tmp_path, {name: JOB, f"service-{name}": SERVICE})
    assert places(report) == [("invalid-quantity", name, 11, 30)]


@pytest.mark.parametrize("name", [*TEMPLATES, "main.tf", "prod.tfvars", "prod/terragrunt.hcl"])
def test_the_hooks_pass_every_form_that_is_found_without_being_named(name):
    patterns = [hook["files"] for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[1:]]
    assert all(re.search(pattern, name) and not re.search(pattern, "_helpers.tpl") for pattern in patterns)


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        (f"# Jobs: a guide\n\n```yaml\n{JOB}```\n", 14, 30),
        (f"# Guide\n\n```yaml\n{JOB}```".replace("\n", "\r\n"), 14, 30),
        (f"# Guide\n\n```yaml\n{JOB}```".replace("\n", "\r"), 14, 30),
        (f"1. Apply:\n{indent(f'~~~{chr(10)}{JOB}~~~', '   ')}\n", 13, 33),
        (indent(f"```yml title=a\n{JOB}```", "> "), 12, 32),
        (f"```sh\nkubectl apply -f - <<'EOF'\n{JOB}EOF\nkubectl get jobs\n```\n", 13, 30),
        (f"```yaml\nkind: Job\nspec: ...\n---\n{JOB}```\n", 15, 30),
    ],
)
def test_a_fault_in_a_markdown_example_is_found_on_its_line(tmp_path, text, line, column):
    report = check_project(tmp_path, {"README.md": text.encode()}, "README.md")
    assert places(report) == [("invalid-quantity", "README.md", line, column)]


def test_markdown_is_read_only_when_it_is_named(tmp_path):
    assert places(check_project(tmp_path, {"README.md": f"```yaml\n{JOB}```\n"})) == []


@pytest.mark.parametrize(
    "example",
    [
        JOB.replace("{limits: {memory: 4 gigs}}", "..."),
        JOB.replace("  template:", "  # ...\n  template:"),
        JOB.partition("  template:")[0] + "  parallelism: 2\n",
        JOB.replace("{limits: {memory: 4 gigs}}", "ResourceRequirements"),
        JOB.replace("4 gigs", "Quantity"),
        JOB.replace("  template:", "  parallelism: int32  # optional\n  template:"),
        JOB.replace("Never", "Never | OnFailure"),
        JOB.replace("      containers:", "      tolerations: []Toleration\n      containers:"),
        JOB.partition("        image:")[0].replace("      restartPolicy: Never\n", ""),
    ],
)
def test_an_abridged_example_is_counted_and_is_no_error(tmp_path, example):
    write_files(tmp_path, {"README.md": f"```yaml\n{example}```\n"})
    result = run("check", "README.md", folder=tmp_path)
    assert result.exit_code == 0, result.output
    assert "an example in Markdown is abridged" in result.output


def test_fix_leaves_markdown_as_it_is(tmp_path):
    text = f"Intro\n```yaml\n{JOB.replace('{name: train}', '{name: train, labels: {a: 1}}')}```\n"
    write_files(tmp_path, {"README.md": text})
    assert run("check", "--fix", "README.md", folder=tmp_path).exit_code == 1
    assert (tmp_path / "README.md").read_text() == text


def test_two_examples_of_one_object_on_a_page_are_no_duplicates(tmp_path):
    example = f"```yaml\n{JOB}```\n"
    report = check_project(tmp_path, {"README.md": example * 2}, "README.md")
    assert [each["rule"] for each in report["findings"]] == ["invalid-quantity", "invalid-quantity"]


@pytest.mark.parametrize(("name", "severity"), [("pod.yaml.tftpl", "warning"), ("pod.yaml.tpl", "error")])
def test_an_unknown_field_is_in_doubt_where_terraform_applies_it(tmp_path, name, severity):
    container = "{name: a, image: b, serviceAccountName: c, resources: {limits: {nvidia.com/gpu: 1}}}"
    pod = f"apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers: [{container}]\n"
    findings = check_project(tmp_path, {name: pod})["findings"]
    assert [(each["rule"], each["severity"], each["line"]) for each in findings] == [("unknown-field", severity, 5)]


@pytest.mark.parametrize("kustomization", [{}, {"kustomization.yaml": "resources: [a.yaml]\nnamePrefix: x-\n"}])
def test_what_sops_has_encrypted_is_unknown_and_the_rest_is_checked(kustomization, tmp_path):
    secret, sops = "ENC[AES256_GCM,data:YQ==,type:str]", "sops: {version: 3.9.0}\n"
    text = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ndata:\n  token: {secret}\n{sops}---\n"
    text += "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  hostNetwrok: true\n"
    text += f"  priority: {secret}\n  containers: [{{name: a, image: b}}]\n{sops}"
    findings = check_project(tmp_path, kustomization | {"a.yaml": text})["findings"]
    assert [(each["rule"], each["line"]) for each in findings] == [("unknown-field", 12)]


def test_a_value_that_the_vault_plugin_fills_in_is_unknown(tmp_path):
    text = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata:\n  a: <path:secret/data/ml#token | base64encode>\n"
    assert check_project(tmp_path, {"a.yaml": text})["findings"] == []


def test_only_a_kyverno_tests_own_inputs_are_left_out(tmp_path):
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: A}\nspec: {containers: [{name: a, image: b}]}\n"
    test = "apiVersion: cli.kyverno.io/v1alpha1\nkind: Test\nmetadata: {name: a}\nresources: [bad.yaml, ../pod.yaml]\n"
    report = check_project(tmp_path, {"policy/kyverno-test.yaml": test, "policy/bad.yaml": pod, "pod.yaml": pod})
    assert [each["file"] for each in report["findings"]] == ["pod.yaml"]
    assert "a file is the input of a Kyverno test" in [each["reason"] for each in report["notJudged"]]


def test_helm_hooks_may_share_a_name(tmp_path):
    pod = "---\napiVersion: v1\nkind: Pod\nmetadata: {name: a, annotations: {%s}}\n"
    pod += "spec: {containers: [{name: a, image: b}]}\n"
    assert len(check_project(tmp_path, {"a.yaml": pod % "" * 2})["findings"]) == 1
    assert check_project(tmp_path, {"a.yaml": pod % "helm.sh/hook: pre-install" * 2})["findings"] == []


@pytest.mark.parametrize(
    ("header", "name", "gap"),
    [
        ('#@ load("@ytt:data", "data")', "#@ data.values.name", "a template is not YAML until it is filled in"),
        ("", "[[ .Name ]]", "a template is not YAML until it is filled in"),
        ("# +argocd:skip-file-rendering", "Not_Applied", "a file is marked for Argo CD to skip"),
    ],
)
def test_yaml_that_is_not_applied_as_it_stands_is_counted(header, name, gap, tmp_path):
    text = f"{header}\napiVersion: kueue.x-k8s.io/v1beta2\nkind: ResourceFlavor\nmetadata:\n  name: {name}\n"
    report = check_project(tmp_path, {"flavor.yaml": text})
    assert (report["findings"], [each["reason"] for each in report["notJudged"]]) == ([], [gap])


def test_a_template_within_a_string_leaves_its_object_to_be_judged(tmp_path):
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: Bad}\ndata:\n  template: |\n"
    body = '    #@ load("@ytt:data", "data")\n    a: #@ data.values.a\n    b: [[ .B ]]\n'
    report = check_project(tmp_path, {"map.yaml": head + body})
    assert ([each["severity"] for each in report["findings"]], report["notJudged"]) == (["error"], [])
