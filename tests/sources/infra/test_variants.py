"""Workspaces, Terragrunt's includes, and modules in JSON syntax."""

import json

import pytest


def pool(size, more=""):
    return f"""{more}
resource "google_container_node_pool" "gpu" {{
  name = "gpu"
  autoscaling {{ total_max_node_count = {size} }}
}}
"""


def sizes(project):
    return {name.removesuffix(":gpu"): each.spec.get("maxSize") for name, each in project.pools.items()}


SIZES = "locals {\n  sizes = { prod = 6, dev = 1 }\n  env = terraform.workspace\n}"


@pytest.mark.parametrize(
    ("size", "files", "expected"),
    [
        ("local.sizes[terraform.workspace]", {}, {"prod": 6, "dev": 1}),
        ("lookup(local.sizes, local.env, 2)", {}, {"prod": 6, "dev": 1, "gpu": None}),
        ('local.env == "prod" ? 6 : 1', {}, {"prod": 6, "gpu": None}),
        ("length(terraform.workspace)", {}, {"gpu": None}),
        ("local.sizes[local.env]", {"prod.tfvars": "", "eu.tfvars": ""}, {"prod.tfvars": 6, "eu.tfvars": None}),
    ],
)
def test_a_module_is_read_in_each_workspace_that_it_names(declared, size, files, expected):
    assert sizes(declared({"main.tf": pool(size, SIZES), **files})) == expected


MODULE = {"modules/gke/main.tf": pool("var.size", 'variable "size" { default = 1 }')}
SOURCE = 'terraform { source = "${get_repo_root()}/modules//gke" }\n'
INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'
READ = 'locals { env = read_terragrunt_config(find_in_parent_folders("env.hcl")) }\n'
FROM_ENV = "inputs = { size = local.env.locals.size }\n"


@pytest.mark.parametrize(
    ("unit", "root", "size", "place"),
    [
        (INCLUDE + SOURCE, "", 1, "modules/gke/main.tf:1"),
        (INCLUDE + SOURCE, "inputs = { size = 2 }", 2, "live/root.hcl:1"),
        (INCLUDE + SOURCE + "inputs = { size = 3 }", "inputs = { size = 2 }", 3, "live/prod/gke/terragrunt.hcl:5"),
        (SOURCE + READ + FROM_ENV, "", 4, "live/prod/env.hcl:1"),
        (INCLUDE, SOURCE + READ + FROM_ENV, 4, "live/prod/env.hcl:1"),
        (INCLUDE + SOURCE + "inputs = { size = include.root.locals.n }", "locals { n = 5 }", 5, "live/root.hcl:1"),
    ],
)
def test_terragrunt_gives_the_inputs_of_what_it_includes(declared, unit, root, size, place):
    files = {"live/prod/gke/terragrunt.hcl": unit, "live/root.hcl": root, "live/prod/env.hcl": "locals { size = 4 }"}
    project = declared(MODULE | files)
    (found,) = project.pools.values()
    assert (found.spec["maxSize"], project.where(found, "spec", "maxSize")) == (size, place)


@pytest.mark.parametrize(
    ("unit", "root"),
    [
        (INCLUDE.replace("root.hcl", "other.hcl"), ""),
        (INCLUDE.replace("}", 'merge_strategy = "deep"\n}'), ""),
        (INCLUDE, INCLUDE),
        (INCLUDE, 'terraform {\n extra_arguments "a" { required_var_files = ["a.tfvars"] }\n}'),
        (INCLUDE, "inputs = {"),
        (INCLUDE, "inputs = { size = dependency.a.outputs.size }"),
    ],
)
def test_an_include_that_is_not_followed_may_set_any_variable(declared, unit, root):
    project = declared(MODULE | {"live/prod/terragrunt.hcl": unit + SOURCE, "live/root.hcl": root})
    assert list(sizes(project).values()) == [None]


TAINT = {"key": "team", "value": '${lookup(var.teams, "gpu")}', "effect": "NO_SCHEDULE"}


@pytest.mark.parametrize("taint", [TAINT, [TAINT]])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_module_in_json_syntax_is_read_with_its_lines(declared, taint, newline):
    config = {"machine_type": "g2-standard-${local.cores}", "taint": taint}
    module = {
        "//": "generated",
        "locals": {"cores": 48},
        "variable": {"teams": {"type": "map(string)", "default": {"gpu": "ml"}}},
        "resource": {"google_container_node_pool": {"gpu": {"name": "gpu", "node_config": [config]}}},
    }
    text = json.dumps(module, indent=1).replace("\n", newline)
    project = declared({"main.tf.json": text})
    found = project.pools["gpu"]
    assert found.spec["machineTypes"] == ["g2-standard-48"]
    assert found.spec["taints"] == [{"key": "team", "value": "ml", "effect": "NoSchedule"}]
    line = text[: text.index('"effect"')].count("\n") + 1
    assert project.where(found, "spec", "taints", 0, "effect") == f"main.tf.json:{line}"


def test_a_json_module_calls_another(declared):
    caller = json.dumps({"module": {"gke": {"source": "./modules/gke", "size": 7}}})
    assert sizes(declared(MODULE | {"main.tf.json": caller})) == {"gpu": 7}


@pytest.mark.parametrize(
    ("text", "gaps"),
    [
        ('{\n"resource": }', ["Terraform at other.tf.json:2 was not read: it is not valid JSON"]),
        ("", ["Terraform at other.tf.json:1 was not read: it is not valid JSON"]),
        ("[" * 100_000, ["Terraform at other.tf.json:1 was not read: it is not valid JSON"]),
        ("[1]", []),
        ("null", []),
        ('{"resource": [1, {"a": "b"}], "module": {"m": 1}, "variable": {"v": null}, "locals": []}', []),
    ],
    ids=range(6),
)
def test_json_that_is_no_module_stops_nothing(declared, text, gaps):
    project = declared({"main.tf": pool(2), "other.tf.json": text})
    assert (project.gaps, project.pools["gpu"].spec["maxSize"]) == (gaps, 2)
