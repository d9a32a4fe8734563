"""The server, through a real LSP client."""

import asyncio
import sys

import pytest
import pytest_lsp
from lsprotocol import types

from tests.support import ROOT

pytestmark = pytest.mark.asyncio

QUEUE_LINE = "    kueue.x-k8s.io/queue-name: "
JOB = f"""\
apiVersion: batch/v1
kind: Job
metadata:
  name: probe
  namespace: research
  labels:
{QUEUE_LINE}main
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: trainer:1
          resources: {{limits: {{nvidia.com/gpu: 4}}}}
"""
QUEUES = """\
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: research}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu, memory, nvidia.com/gpu]
      flavors:
        - name: a100
          resources:
            - {name: cpu, nominalQuota: 8}
            - {name: memory, nominalQuota: 8Gi}
            - {name: nvidia.com/gpu, nominalQuota: 12}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: research}
spec: {clusterQueue: research}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: other, namespace: vision}
spec: {clusterQueue: research}
"""


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.texts, self.version = client, folder, {}, 0

    def document(self, name):
        return types.TextDocumentIdentifier((self.folder / name).as_uri())

    async def type(self, name, text):
        uri, self.version = self.document(name).uri, self.version + 1
        if name in self.texts:
            changed = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(changed, [change]))
        else:
            item = types.TextDocumentItem(uri, "yaml", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    async def findings(self, name):
        """A request is answered only after the findings of every earlier edit are out."""
        await self.hover(name, 0)
        shown = self.client.diagnostics.get(self.document(name).uri, ())
        return [(each.code, each.range.start.line + 1) for each in shown]

    async def hover(self, name, line):
        return await self.client.text_document_hover_async(
            types.HoverParams(self.document(name), types.Position(line, 0))
        )

    async def actions(self, name, line):
        at = types.Range(types.Position(line - 1, 0), types.Position(line - 1, 0))
        params = types.CodeActionParams(self.document(name), at, types.CodeActionContext([]))
        return {each.title: each for each in await self.client.text_document_code_action_async(params)}

    async def apply(self, name, action):
        (edit,) = action.edit.changes[self.document(name).uri]
        lines = self.texts[name].splitlines(keepends=True)
        lines[edit.range.start.line : edit.range.end.line] = [edit.new_text]
        await self.type(name, "".join(lines))


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-m", "kqlint", "server"]))
async def editor(lsp_client: pytest_lsp.LanguageClient, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "job.yaml").write_text(JOB)
    (tmp_path / "queues.yaml").write_text(QUEUES)
    await lsp_client.initialize_session(types.InitializeParams(types.ClientCapabilities(), root_uri=tmp_path.as_uri()))
    lsp_client.editor = Editor(lsp_client, tmp_path)
    await lsp_client.editor.type("job.yaml", JOB)
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def user(editor):
    return editor.editor


async def test_a_finding_on_unsaved_text_has_its_related_place_and_its_rule(user):
    assert await user.findings("job.yaml") == []
    await user.type("job.yaml", JOB.replace("parallelism: 2", "parallelism: 4"))
    assert await user.findings("job.yaml") == [("quota-exceeded", 16)]
    (shown,) = user.client.diagnostics[user.document("job.yaml").uri]
    assert user.document("queues.yaml").uri in [each.location.uri for each in shown.related_information]
    assert shown.code_description.href == (ROOT / "rules" / "quota-exceeded.md").as_uri()
    assert (user.folder / "job.yaml").read_text() == JOB


async def test_editing_a_queue_updates_its_jobs_and_closing_it_goes_back_to_the_disk(user):
    await user.type("queues.yaml", QUEUES.replace("12", "4"))
    assert await user.findings("job.yaml") == [("quota-exceeded", 16)]
    user.client.text_document_did_close(types.DidCloseTextDocumentParams(user.document("queues.yaml")))
    assert await user.findings("job.yaml") == []


async def test_half_typed_yaml_leaves_the_findings_of_other_files(user):
    small = QUEUES.replace("12", "4")
    await user.type("queues.yaml", small)
    assert await user.findings("job.yaml") == [("quota-exceeded", 16)]
    await user.type("queues.yaml", small.replace("spec:\n  namespaceSelector: {}", "spec:\n  namespaceSelector: {"))
    assert [rule for rule, _ in await user.findings("queues.yaml")] == ["invalid-yaml"]
    assert await user.findings("job.yaml") == [("quota-exceeded", 16)]


async def test_every_prefix_of_a_job_is_survived_and_the_last_text_decides(user):
    for end in range(0, len(JOB), 7):
        await user.type("job.yaml", JOB[:end])
        if end % 5 == 0:
            await user.findings("job.yaml")
    await user.type("job.yaml", JOB)
    assert await user.findings("job.yaml") == []
    assert user.client.messages == []


async def test_a_change_on_disk_is_followed(user):
    await user.findings("job.yaml")
    await asyncio.sleep(0.2)
    (user.folder / "queues.yaml").write_text(QUEUES.replace("12", "4"))
    for _ in range(300):
        if await user.findings("job.yaml"):
            break
        await asyncio.sleep(0.1)
    assert await user.findings("job.yaml") == [("quota-exceeded", 16)]


async def test_a_broken_config_is_said_once_and_the_server_goes_on(user):
    for text in ("kueueVersion: soon\n", "kueueVersion: soon \n"):
        await user.type(".kqlint.yaml", text)
        await user.findings("job.yaml")
    assert [".kqlint.yaml:1" in each.message for each in user.client.messages] == [True]
    await user.type(".kqlint.yaml", "rules: {quota-exceeded: warning}\n")
    await user.type("job.yaml", JOB.replace("parallelism: 2", "parallelism: 4"))
    assert await user.findings("job.yaml") == [("quota-exceeded", 16)]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "title"),
    [
        (f"{QUEUE_LINE}main", f"{QUEUE_LINE}mian", 7, "Change to main"),
        ("parallelism", "paralelism", 9, "Change to parallelism"),
        ("nvidia.com/gpu", "nvidia.com/gup", 16, "Change to nvidia.com/gpu"),
        ("{limits: {nvidia.com/gpu: 4}}", "{requests: {nvidia.com/gpu: 4}}", 16, "Fix: "),
        ("parallelism: 2", "parallelism: 4", 16, "Ignore quota-exceeded"),
    ],
)
async def test_a_code_action_ends_its_finding(user, right, wrong, line, title):
    await user.type("job.yaml", JOB.replace(right, wrong))
    assert [each for _, each in await user.findings("job.yaml")] == [line]
    (action,) = (each for name, each in (await user.actions("job.yaml", line)).items() if name.startswith(title))
    await user.apply("job.yaml", action)
    assert await user.findings("job.yaml") == []


async def test_hover_gives_the_verdict_the_flavor_and_the_largest_size(user):
    text = (await user.hover("job.yaml", 3)).contents.value
    assert "Job research/probe: unknown" in text
    assert "flavor a100 has the quota" in text
    assert "the largest parallelism that would be admitted is 3" in text


@pytest.mark.parametrize(("name", "line", "column", "defined"), [("job.yaml", 6, 33, 20), ("queues.yaml", 12, 17, 2)])
async def test_a_name_leads_to_its_definition(user, name, line, column, defined):
    params = types.DefinitionParams(user.document(name), types.Position(line, column))
    (found,) = await user.client.text_document_definition_async(params)
    assert (found.uri, found.range.start.line) == (user.document("queues.yaml").uri, defined)


async def test_completion_offers_the_queues_of_the_jobs_namespace(user):
    await user.type("job.yaml", JOB.replace(f"{QUEUE_LINE}main", QUEUE_LINE))
    params = types.CompletionParams(user.document("job.yaml"), types.Position(6, len(QUEUE_LINE)))
    assert [each.label for each in await user.client.text_document_completion_async(params)] == ["main"]
