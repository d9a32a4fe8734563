"""Variables, variable files, local modules and bad input."""

import subprocess
import sys
from textwrap import dedent

import pytest

from tests.support import write_files

POOL = """\
variable "size" { default = 1 }
resource "aws_eks_node_group" "gpu" {
  node_group_name = "gpu"
  scaling_config { max_size = var.size * 2 }
}
"""


def sizes(found):
    return {
        name: (pool.spec.get("maxSize"), found.where(pool, "spec", "maxSize")) for name, pool in found.pools.items()
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, {"gpu": (2, "tf/main.tf:1")}),
        ({"tf/terraform.tfvars": "size = 2", "tf/a.auto.tfvars": "\nsize = 3"}, {"gpu": (6, "tf/a.auto.tfvars:2")}),
        ({"tf/terraform.tfvars.json": '{\n"size": 2}'}, {"gpu": (4, "tf/terraform.tfvars.json:2")}),
        ({"tf/override.tf": '\nvariable "size" { default = 4 }'}, {"gpu": (8, "tf/override.tf:2")}),
        ({"tf/main.tofu": POOL.replace("= 1", "= 5")}, {"gpu": (10, "tf/main.tofu:1")}),
        (
            {"tf/main.tf": POOL.replace("var.size * 2", "var.size ? 8 : 2"), "tf/terraform.tfvars": "size = true"},
            {"gpu": (8, "tf/terraform.tfvars:1")},
        ),
        ({"tf/backend/prod.tfvars": 'bucket = "state"'}, {"gpu": (2, "tf/main.tf:1")}),
        (
            {"tf/common.tfvars": "size = 2", "tf/dev.tfvars": "", "envs/prod.tfvars": "size = 7"},
            {"tf/dev.tfvars:gpu": (4, "tf/common.tfvars:1"), "envs/prod.tfvars:gpu": (14, "envs/prod.tfvars:1")},
        ),
        (
            {"tf/example.tfvars": "size = 2"},
            {"gpu": (2, "tf/main.tf:1"), "tf/example.tfvars:gpu": (4, "tf/example.tfvars:1")},
        ),
        (
            {"prod/terragrunt.hcl": 'terraform { source = "..//tf" }\nlocals { n = 3 }\ninputs = { size = local.n }'},
            {"prod/terragrunt.hcl:gpu": (6, "prod/terragrunt.hcl:2")},
        ),
    ],
)
def test_a_value_is_at_the_line_that_set_it(declared, files, expected):
    assert sizes(declared({"tf/main.tf": POOL, **files})) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_value_from_a_yaml_file_is_at_its_line_there(declared, line_end):
    module = POOL.replace("var.size * 2", 'yamldecode(file("${path.module}/pools.yaml")).gpu.max')
    pools = line_end.join(["# café", "gpu:", "  min: 0", "  max: 7"]).encode()
    assert sizes(declared({"main.tf": module, "pools.yaml": pools})) == {"gpu": (7, "pools.yaml:4")}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_saved_on_windows_reads_the_same(declared, encoding):
    text = f"# café\n{POOL}".strip().replace("\n", "\r\n")
    assert sizes(declared({"main.tf": text.encode(encoding)})) == {"gpu": (2, "main.tf:2")}


def test_a_local_module_is_read_once_for_each_call_with_that_calls_inputs(declared):
    caller = """\
        module "settings" { source = "./settings" }
        module "pools" {
          source   = "../modules/pool"
          for_each = { a = 3, b = module.settings.size }
          name     = each.key
          size     = each.value
        }
        module "off" {
          source = "../modules/pool"
          count  = 0
        }
        """
    module = 'variable "name" {}\n' + POOL.replace('= "gpu"', "= var.name")
    settings = 'output "size" { value = 4 }'
    found = declared({"prod/main.tf": caller, "modules/pool/main.tf": module, "prod/settings/out.tf": settings})
    assert sizes(found) == {"a": (6, "prod/main.tf:4"), "b": (8, "prod/settings/out.tf:1")}
    assert found.pools["a"].spec["root"].endswith("/prod")


def test_the_defaults_of_a_module_that_nothing_calls_are_no_clusters_pools(declared):
    assert {"exists", "maxSize"} <= set(declared({"modules/pool/main.tf": POOL}).pools["gpu"].spec["unknown"])


def test_a_pool_with_an_unknown_count_may_not_exist(declared):
    pool = declared({"main.tf": POOL.replace("  node_", "count = var.unset ? 1 : 0\nnode_")}).pools["gpu"]
    assert (pool.spec["maxSize"], pool.spec["unknown"]) == (2, ["exists", "minSize"])


def locals_that_double(times):
    return "locals {\nv0 = 1\n" + "".join(f"v{n + 1} = [local.v{n}, local.v{n}]\n" for n in range(times)) + "}\n"


@pytest.mark.parametrize(
    ("files", "gap"),
    [
        ({"main.tf": POOL, "other.tf": "\nlocals { a = = 1 }"}, "other.tf:2 was not read: it is not valid HCL"),
        (
            {"main.tf": POOL, "terraform.tfvars": "size = <size>"},
            "terraform.tfvars:1 was not read: it is not valid HCL",
        ),
        ({"main.tf": POOL, "other.tf": b"\0\1"}, "other.tf:1 was not read: it cannot be read as text"),
        ({"main.tf": POOL + "#" * 2**20}, "main.tf:1 was not read: it is larger than 1 MiB"),
        (
            {"main.tf": POOL + 'module "a" { source = "./a" }', "a/a.tf": 'module "b" { source = "../" }'},
            "a/a.tf:1 was not read: the module calls itself",
        ),
        (
            {"main.tf": POOL.replace("  node_", "count = 1000000000\nnode_")},
            "main.tf:2 was not read: it is repeated more than 1,000 times",
        ),
        (
            {"main.tf": POOL.replace("var.size * 2", "local.v40") + locals_that_double(40)},
            "main.tf:1 was not read: a value has more than 100,000 parts",
        ),
        (
            {"main.tf": POOL.replace("var.size * 2", "[for a in range(999) : [for b in range(999) : b if false]]")},
            "main.tf:1 was not read: it takes more than 300,000 steps",
        ),
        (
            {"main.tf": POOL.replace("var.size * 2", "(" * 5000 + "1" + ")" * 5000)},
            "main.tf:1 was not read: it is nested too deeply",
        ),
    ],
)
def test_bad_input_is_one_gap_and_leaves_the_pools_open(declared, files, gap):
    found = declared(files)
    assert found.gaps == [f"Terraform at {gap}"]
    assert any({"exists", "maxSize"} & set(pool.spec["unknown"]) for pool in found.pools.values())


def test_terraform_that_has_nothing_to_do_with_kubernetes_is_passed_over(declared):
    found = declared({"dns/main.tf": 'resource "aws_route53_zone" "z" { name = = }'})
    assert (found.manifests, found.gaps) == ([], [])


def test_a_project_without_such_files_loads_none_of_this(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", "a.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n"})
    program = """
        import sys, kqlint.engine.check as check, kqlint.sources.options as options
        assert check.run_check(options.Options()).findings == ()
        print([name for name in sys.modules if "tree_sitter" in name or "sources.infra" in name])
        """
    ran = subprocess.run([sys.executable, "-c", dedent(program)], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("[]\n", "")


def test_pools_carry_the_add_ons_that_their_module_sets_up(declared):
    release = '# no karpenter\nresource "helm_release" "gpu" {\nset {\nname = "mig.strategy"\nvalue = "mixed"\n}\n}'
    assert declared({"main.tf": POOL, "addons.tf": release}).pools["gpu"].spec["mentions"] == ["mig-mixed"]
