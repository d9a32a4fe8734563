"""What a program that uses kqlint can see of it: commands, flags, rule ids, JSON fields, hooks and Python names."""

import inspect
import json
import shutil
import subprocess

import click
import yaml
from click.testing import CliRunner

import kqlint
from kqlint.cli.commands import cli

# The keys of these are the user's own names.
OPEN_MAPPINGS = ("flavors", "resourceUsage")
CHECK = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: AdmissionCheck\nmetadata: {name: a}\nspec: "
FAR_JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: far, namespace: far, labels: {kueue.x-k8s.io/queue-name: unseen}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: trainer}]}}}
"""


def printed(*arguments):
    return json.loads(CliRunner().invoke(cli, [*arguments, "--format=json"]).stdout)


def flags():
    """Such as `check --format` and `check --format=sarif`."""
    context = click.Context(cli)
    for name in cli.list_commands(context):
        yield name
        for parameter in cli.get_command(context, name).params:
            for flag in parameter.opts if isinstance(parameter, click.Option) else ():
                yield f"{name} {flag}"
                yield from (f"{name} {flag}={choice}" for choice in getattr(parameter.type, "choices", ()))


def rule_ids():
    return [rule["id"] for rule in printed("rules")["rules"]]


def hooks(root):
    yield from (f"pre-commit {hook['id']}" for hook in yaml.safe_load((root / ".pre-commit-hooks.yaml").read_text()))
    yield from (f"action {name}" for name in yaml.safe_load((root / "action.yml").read_text())["inputs"])


def python_names():
    yield from (name for name in kqlint.__all__ if getattr(kqlint, name))
    for function in (kqlint.check, kqlint.explain):
        parameters = inspect.signature(function).parameters.values()
        yield from (f"{function.__name__}({each.name}=)" for each in parameters if each.kind == each.KEYWORD_ONLY)


def json_fields(root, folder):
    """Such as `check.findings[].line: int`. `folder` is the empty working directory."""
    shutil.copytree(root / "examples", folder, dirs_exist_ok=True)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "--all"], ["commit", "--message=examples"]):
        subprocess.run(["git", *identity, *command], check=True, capture_output=True)
    for name, old, new in [("queues/research", "Quota: 8\n", "Quota: 4\n"), ("jobs/ablation", "gpu: 2", "gpu: 3")]:
        path = folder / f"{name}.yaml"
        path.write_text(path.read_text().replace(old, new))
    vision = folder / "queues" / "vision.yaml"
    vision.write_text(vision.read_text().rpartition("---\n")[0])
    (folder / "far.yaml").write_text(FAR_JOB)
    (folder / "broken.yaml").write_text("kind: Pod\napiVersion: v1\na: [")
    for command in (["check"], ["explain"], ["diff", "HEAD"], ["map"], ["rules", "quota-exceeded"]):
        yield from fields_of(printed(*command), command[0])
    (folder / "old.yaml").write_text(CHECK + "{controllerName: a, retryDelayMinutes: 5}\n---\n" + CHECK + "{{ spec }}")
    yield from fields_of(printed("migrate"), "migrate")


def fields_of(value, path):
    yield path
    if value is not None:
        yield f"{path}: {type(value).__name__}"
    if isinstance(value, list):
        for item in value:
            yield from fields_of(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(OPEN_MAPPINGS):
        for key, item in value.items():
            yield from fields_of(item, f"{path}.{key}")
