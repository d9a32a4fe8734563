"""The HCL evaluator: against `tofu console`, on unknown values, and on random input."""

import base64
import json
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kqlint.sources.infra.terraform.files import TerraformFiles
from kqlint.sources.infra.terraform.modules import Module, ModuleRun, start_of
from kqlint.sources.infra.terraform.read import read_terraform
from kqlint.sources.infra.values import Value, plain
from kqlint.text.values import Placeholder
from tests.support import needs, write_files

DECLARATIONS = """
variable "pools" {
  type = map(object({
    machine = string
    size    = optional(number, 2)
    zones   = optional(set(string), ["b", "a", "b"])
    disk    = optional(object({ gb = optional(number, 100) }), {})
    spot    = optional(bool)
  }))
  default = { l4 = { machine = "g2", size = "4", extra = 1 }, a100 = { machine = 8, size = null } }
}
locals {
  list = [{ name = "x", tags = ["p", "q"] }, { name = "y", tags = ["r"] }]
  map  = { b = 2, a = 1, "c.d/e" = 3 }
}
"""
TEMPLATE = "# for ${name}\nitems:\n%{ for n in items ~}\n  - ${n} # $HOME 100% é\n%{ endfor ~}\nlast: $${kept}"
ONE_LINERS = Path(__file__).with_name("expressions.txt").read_text(encoding="utf-8")
HEREDOCS = [
    "<<EOT\n  a ${1}\n\n  b\\n\nEOT",
    "<<-EOT\n    a:\n\n      b: ${local.map.a}\n    # c: ${local.map.b}\n    EOT",
    "<<-EOT\n    a\n  ${1}\n  EOT",
    "<<-EOT\n  a:\n  %{ for x in [1, 2] ~}\n    - ${x}\n  %{ endfor ~}\n  b\n  EOT",
    "<<-EOT\n  a:\n  %{~ if true ~}\n    b\n  %{~ else ~}\n    c\n  %{~ endif ~}\n  d\n  EOT",
    "<<-EOT\n  // ${1}\n  /* ${2} */ ${3} # ${4}\n  EOT",
    "<<EOT\nEOT",
]
EXPRESSIONS = [*ONE_LINERS.strip().split("\n"), *HEREDOCS]


def files_of(texts):
    raw = {f"/project/{name}": text.encode() for name, text in texts.items()}
    return TerraformFiles("/project", [path for path in raw if path.endswith(".tf")], raw.get)


def evaluate(expression):
    text = f'{DECLARATIONS}variable "unset" {{}}\nlocals {{\n  result = {expression}\n}}\n'
    files = files_of({"main.tf": text, "t.tftpl": TEMPLATE})
    start = start_of("/project/main.tf", text)
    result = Module(ModuleRun(files, "/project"), "/project", Value({}, start)).lookup("local", start).get("result")
    assert not files.gaps
    return result


@pytest.fixture(scope="module")
def tofu_says(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tofu")
    results = "".join(f"locals {{\n  r{index} = {each}\n}}\n" for index, each in enumerate(EXPRESSIONS))
    write_files(folder, {"main.tf": (DECLARATIONS + results).encode(), "t.tftpl": TEMPLATE.encode()})
    names = ", ".join(f"local.r{index}" for index in range(len(EXPRESSIONS)))
    question = f"base64encode(jsonencode([{names}]))"
    ran = subprocess.run(["tofu", "console", "-no-color"], cwd=folder, input=question, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return dict(zip(EXPRESSIONS, json.loads(base64.b64decode(json.loads(ran.stdout.splitlines()[-1]))), strict=True))


@needs("tofu")
@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_an_expression_has_the_value_that_opentofu_gives_it(expression, tofu_says):
    assert json.dumps(plain(evaluate(expression)), sort_keys=True) == json.dumps(tofu_says[expression], sort_keys=True)


@pytest.mark.parametrize(
    "expression",
    [
        "var.unset + 1",
        "var.unset ? 1 : 2",
        'try(var.unset.size, "fallback")',
        'lookup(merge(var.unset, { a = 1 }), "b", 0)',
        "length(concat(var.unset, [1]))",
        'contains([var.unset], "a")',
        "data.aws_region.current.name",
        "terraform.workspace",
        "uuid()",
        "local.result",
        "local.map.missing",
        'file("missing.yaml")',
        '"%{ if var.unset }a%{ endif }"',
    ],
)
def test_what_cannot_be_worked_out_is_unknown(expression):
    assert evaluate(expression).unknown


def test_an_unknown_value_leaves_its_neighbours_known():
    result = plain(
        evaluate('{ a = var.unset, b = [1, "${var.unset}-gpu"], c = var.unset && false, d = length([uuid()]) }')
    )
    assert result == {"a": "${var.unset}", "b": [1, "${var.unset}-gpu"], "c": False, "d": 1}
    assert type(result["b"][1]) is Placeholder


def test_a_collection_with_an_unknown_part_keeps_the_entries_that_are_known():
    result = evaluate("{ for k, v in merge(var.unset, { a = 1 }) : k => v + 1 }")
    assert (plain(result), result.partial) == ({"a": 2}, True)


FUNCTIONS = sorted(set(re.findall(r"([a-z]\w+)\(", ONE_LINERS)))
ATOMS = ["0", "-1", "2.5", "9.9e99", "true", "null", '""', '"a"', '"%d%s"', '"/(/"', '"a=b:NoSchedule"', "[]", "{}"]
ATOMS += [
    "var.unset",
    "var.pools",
    "local.list",
    "local.map",
    "each.value",
    "module.m",
    "aws_launch_template.t",
    "path",
]
SHAPES = ["[@, @]", "{ a = @, (@) = 1 }", "(@)[@]", "(@).a", "(@)[*].a", "(@ ? @ : @)", "!(@)", "-(@)", '"${@}-${@}"']
SHAPES += ["[for k, v in @ : [k, v] if @]", "{ for v in @ : v => @... }", '"%{ for v in @ }${v}%{ endfor }"']
SHAPES += [f"(@ {sign} @)" for sign in ("+", "*", "/", "%", "==", "<", "&&", "||")]
SHAPES += [f"{name}({arguments})" for name in FUNCTIONS for arguments in ("@", "@, @", "@, @, @", "(@)...")]
HOLDERS = [
    'resource "google_container_node_pool" "p" {\nfor_each = @\nnode_config = @\nautoscaling = @\n'
    "node_locations = @\n}",
    'resource "google_container_cluster" "c" {\nlocation = @\nnode_pool = @\ninitial_node_count = @\nnode_config {\n'
    "taint = @\nlabels = @\nguest_accelerator = @\nmachine_type = @\n}\ncluster_autoscaling = @\n}",
    'module "m" {\nsource = "terraform-google-modules/kubernetes-engine/google"\nnode_pools = @\nzones = @\n'
    "regional = @\nnode_pools_labels = @\nnode_pools_taints = @\n}",
    'module "m" {\nsource = "terraform-aws-modules/eks/aws"\neks_managed_node_groups = @\n'
    "self_managed_node_groups = @\n}",
    'resource "aws_autoscaling_group" "g" {\ncount = @\ntag = @\nlaunch_template = @\nmixed_instances_policy = @\n}',
    'module "m" {\nsource = "Azure/aks/azurerm"\nprefix = @\nnode_pools = @\nagents_taints = @\nagents_count = @\n}',
    'resource "kubectl_manifest" "m" {\nyaml_body = @\n}\nresource "kubernetes_manifest" "m" {\nmanifest = @\n}',
]


def filled(shapes, parts):
    def fill(shape):
        first, *rest = shape.split("@")
        drawn = st.lists(parts, min_size=len(rest), max_size=len(rest))
        return drawn.map(lambda texts: first + "".join(text + after for text, after in zip(texts, rest, strict=True)))

    return st.sampled_from(shapes).flatmap(fill)


MODULES = filled(HOLDERS, st.recursive(st.sampled_from(ATOMS), lambda inner: filled(SHAPES, inner), max_leaves=5))


def read_and_locate(text):
    files = files_of({"main.tf": f"{DECLARATIONS}{text}\n"})
    for applied in read_terraform(files, None):
        for manifest in applied.declared:
            json.dumps(manifest.data)
            assert all(manifest.origin.locate(("spec", field)).span.line >= 1 for field in manifest.spec)
    return files.gaps


@settings(max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
@given(MODULES)
def test_any_expression_gives_a_value_or_an_unknown(text):
    assert not any("not valid HCL" in gap.reason for gap in read_and_locate(text).values())


@settings(max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
@given(MODULES, st.integers(0, 300), st.integers(0, 5), st.text('"${}%<E\n\\[(,=é#', max_size=4))
def test_damaged_text_is_at_most_one_gap(text, position, removed, inserted):
    gaps = read_and_locate(text[:position] + inserted + text[position + removed :])
    assert sum("not valid HCL" in gap.reason for gap in gaps.values()) <= 1
