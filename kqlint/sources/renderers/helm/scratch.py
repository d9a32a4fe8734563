"""The scratch copy that Helm is run on: the project's own files, and nothing that would make Helm fetch more."""

import json
import re
from collections.abc import Iterator, Sequence

from kqlint.sources.files.listing import CHART_FILE
from kqlint.sources.renderers.helm.alignment import ACTION
from kqlint.sources.renderers.helm.archives import without_schemas
from kqlint.sources.renderers.helm.capabilities import capability_flags, without_removed_apis
from kqlint.sources.renderers.helm.charts import Chart
from kqlint.sources.renderers.helm.output import NAMESPACE, RANDOM, RELEASE
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.programs import Task
from kqlint.text.values import Fields

# A values schema may refer to others by URL, which Helm would fetch. Helm refuses a chart with a file over 5 MiB.
_LEFT_OUT = ("values.schema.json", "Chart.lock", "requirements.lock", "templates/NOTES.txt")
_LARGEST_FILE = 5 * 2**20
_LONG_TEMPLATE = 50_000
# Left as they are, these would give other names, and so other findings, on every run.
_RANDOM_CALL = re.compile(r'\brand(?:AlphaNum|Alpha|Numeric) +\d+|\buuidv4\b|\bnow *\| *(?:date +"[^"]*"|unixEpoch)')


def helm_task(program: str, chart: Chart, values: Sequence[str], inputs: Inputs) -> Task:
    files = dict(_copy(chart, "chart", inputs))
    command = [program, "template", RELEASE, "./chart", f"--namespace={NAMESPACE}", *capability_flags(inputs.target)]
    for number, file in enumerate(values):
        files[f"values{number}.yaml"] = inputs.read(file) or b""
        command.append(f"--values=values{number}.yaml")
    return Task(tuple(command), files)


def release_task(program: str, chart: Chart, name: str, namespace: str | None, values: Fields, inputs: Inputs) -> Task:
    """With a release's own name, namespace and values. A name that Helm would refuse is left unknown."""
    task = helm_task(program, chart, (), inputs)
    own = {RELEASE: name, f"--namespace={NAMESPACE}": f"--namespace={namespace or NAMESPACE}"}
    if not re.fullmatch(r"[a-z0-9](?:[-.a-z0-9]{0,51}[a-z0-9])?", name):
        del own[RELEASE]
    command = (*(own.get(word, word) for word in task.command), "--values=values.json")
    return Task(command, {**task.files, "values.json": json.dumps(values, ensure_ascii=False).encode(errors="replace")})


def _copy(chart: Chart, folder: str, inputs: Inputs) -> Iterator[tuple[str, bytes]]:
    for name, file in chart.files.items():
        content = inputs.read(file) if name not in _LEFT_OUT else None
        if content is not None and len(content) <= _LARGEST_FILE and not _only_crds(name, content):
            if name.startswith("templates/"):
                content = without_removed_apis(_without_random_calls(content), inputs.target)
            elif name.startswith("charts/") and name.endswith(".tgz"):
                content = without_schemas(content)
            yield f"{folder}/{name}", content
    if chart.fields:
        yield f"{folder}/{CHART_FILE}", _chart_file(chart)
    for number, subchart in enumerate(chart.subcharts):
        yield from _copy(subchart, f"{folder}/charts/subchart{number}", inputs)


def _only_crds(name: str, content: bytes) -> bool:
    """Long CRDs are most of an operator's chart, and of the time that it takes to render and read."""
    if not name.startswith("templates/") or len(content) < _LONG_TEMPLATE or re.search(rb"\{\{-?\s*define\b", content):
        return False
    return set(re.findall(rb"(?m)^kind: *(\S+)", content)) == {b"CustomResourceDefinition"}


def _chart_file(chart: Chart) -> bytes:
    """Without the dependencies that are missing, and without `kubeVersion`, which Helm would hold against its own."""
    fields = {key: value for key, value in chart.fields.items() if key != "kubeVersion"}
    return json.dumps(fields | {"apiVersion": "v2", "dependencies": chart.dependencies}).encode()


def _without_random_calls(template: bytes) -> bytes:
    text = template.decode(errors="surrogateescape")
    if _RANDOM_CALL.search(text):
        text = ACTION.sub(lambda action: _RANDOM_CALL.sub(f'"{RANDOM}"', action[0]), text)
    return text.encode(errors="surrogateescape")
