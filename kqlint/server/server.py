"""Speaks the Language Server Protocol. All judging happens in one other thread, so that typing is never held up."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

import kqlint
from kqlint.engine.live import LiveProject
from kqlint.errors import CannotRun
from kqlint.findings.finding import Finding
from kqlint.kube.kinds import written_kind
from kqlint.report.explanation import verdict_lines
from kqlint.report.style import Paint
from kqlint.server.actions import actions_for, changed_lines
from kqlint.server.diagnostics import diagnostic, location
from kqlint.server.names import NameAt, name_at
from kqlint.sources.options import Options

T = TypeVar("T")

_SECONDS_BETWEEN_POLLS = 1.5
_MOST_VERDICTS_IN_A_HOVER = 3


class KqlintServer(LanguageServer):
    def __init__(self, options: Options) -> None:
        super().__init__("kqlint", kqlint.__version__)
        self.project = LiveProject(options)
        self.findings: dict[str, list[Finding]] = {}
        self.background: list[asyncio.Task[None]] = []
        self._engine = ThreadPoolExecutor(1)
        self._changes: dict[str, Callable[[], None]] = {}
        self._changed = asyncio.Event()
        self._settled = asyncio.Event()
        self._last_problem = ""

    def change(self, path: str, apply: Callable[[], None]) -> None:
        """A later change to a file replaces an earlier one that is still waiting."""
        self._changes[path] = apply
        self._settled.clear()
        self._changed.set()

    async def ask(self, question: Callable[[], T]) -> T:
        """Asks the engine, once it has seen every change so far."""
        await self._settled.wait()
        return await self._in_engine(question)

    async def keep_judging(self) -> None:
        touched: set[str] = set()
        while True:
            await self._changed.wait()
            self._changed.clear()
            changes, self._changes = self._changes, {}
            touched.update(changes)
            findings = await self._judged(changes.values())
            # If the text has changed meanwhile, these findings are stale and are never shown.
            if not self._changes:
                if findings is not None:
                    self._publish(findings, touched)
                    touched = set()
                self._settled.set()

    async def poll_disk(self) -> None:
        """For an editor that cannot watch files."""
        await self._settled.wait()
        stamps = await self._in_engine(self._stamps)
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_POLLS)
            await self._settled.wait()
            earlier, stamps = stamps, await self._in_engine(self._stamps)
            if stamps != earlier:
                self.change("", self.project.disk_changed)

    def _stamps(self) -> dict[str, tuple[int, int] | None]:
        """A folder's time changes when a file is added to it."""
        files = self.project.files
        folders = {os.getcwd(), *map(os.path.dirname, files)}
        return {path: _stamp(path) for path in (*files, *folders, *map(os.path.dirname, folders - {os.getcwd()}))}

    async def _in_engine(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._engine, work)

    async def _judged(self, changes: Iterable[Callable[[], None]]) -> list[Finding] | None:
        def work() -> list[Finding]:
            for apply in changes:
                apply()
            return self.project.judge()

        try:
            findings = await self._in_engine(work)
        except Exception as error:  # The server outlives a broken config, and even a bug.
            problem = str(error) if isinstance(error, CannotRun) else f"a bug in kqlint: {error!r}"
            if problem != self._last_problem:
                self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"kqlint: {problem}"))
            self._last_problem = problem
            return None
        self._last_problem = ""
        return findings

    def _publish(self, findings: list[Finding], touched: set[str]) -> None:
        by_file = defaultdict(list)
        for finding in findings:
            by_file[finding.place.path].append(finding)
        earlier, self.findings = self.findings, dict(by_file)
        documents = {each.path: each for each in self.workspace.text_documents.values()}
        for path in {*earlier, *self.findings, *touched} - {""}:
            if path in touched or earlier.get(path) != self.findings.get(path):
                document = documents.get(path)
                shown = [diagnostic(each, self.workspace.position_codec) for each in self.findings.get(path, ())]
                uri, version = (document.uri, document.version) if document else (Path(path).as_uri(), None)
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown, version))


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


async def _initialized(ls: KqlintServer, _: types.InitializedParams) -> None:
    if ls.workspace.root_path:
        os.chdir(ls.workspace.root_path)
    ls.change("", ls.project.disk_changed)
    ls.background.append(asyncio.create_task(ls.keep_judging()))
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        watch = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watch)
        ls.client_register_capability(types.RegistrationParams([registration]))
    else:
        ls.background.append(asyncio.create_task(ls.poll_disk()))


def _edited(ls: KqlintServer, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    document = ls.workspace.get_text_document(params.text_document.uri)
    if document.uri.startswith("file:"):
        ls.change(document.path, partial(ls.project.edit, document.path, document.source.encode(errors="replace")))


def _closed(ls: KqlintServer, params: types.DidCloseTextDocumentParams) -> None:
    if path := to_fs_path(params.text_document.uri):
        ls.change(path, partial(ls.project.close, path))


def _disk_changed(ls: KqlintServer, params: types.DidChangeWatchedFilesParams) -> None:
    if any("/.git/" not in change.uri for change in params.changes):
        ls.change("", ls.project.disk_changed)


async def _code_actions(ls: KqlintServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.workspace.get_text_document(params.text_document.uri)
    findings = await ls.ask(lambda: ls.findings.get(document.path, []))
    text, offered = document.source, []
    for finding in findings:
        if params.range.start.line < finding.line <= params.range.end.line + 1:
            for action in actions_for(finding, text):
                start, end, new_text = changed_lines(text, action.text)
                edit = types.TextEdit(types.Range(types.Position(start, 0), types.Position(end, 0)), new_text)
                offered.append(
                    types.CodeAction(
                        action.title,
                        kind=types.CodeActionKind.QuickFix,
                        diagnostics=[diagnostic(finding, ls.workspace.position_codec)],
                        is_preferred=action.mends,
                        edit=types.WorkspaceEdit({document.uri: [edit]}),
                    )
                )
    return offered


async def _hover(ls: KqlintServer, params: types.HoverParams) -> types.Hover | None:
    path = ls.workspace.get_text_document(params.text_document.uri).path
    verdicts = await ls.ask(partial(ls.project.explain, path, params.position.line + 1))
    workloads = [each for each in verdicts if each.queued is not None][:_MOST_VERDICTS_IN_A_HOVER]
    if not workloads:
        return None
    text = "\n".join(line for each in workloads for line in verdict_lines(each, Paint(False)))
    # An indented block stays text, whatever the manifest has in it.
    block = "".join(f"    {line}\n" for line in text.split("\n"))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, block))


async def _definition(ls: KqlintServer, params: types.DefinitionParams) -> list[types.Location]:
    path, named = _name_under_cursor(ls, params)
    if named is None:
        return []
    places = await ls.ask(partial(ls.project.definitions, named.kind, named.name, path, params.position.line + 1))
    return [location(place, ls.workspace.position_codec) for place in places]


async def _completion(ls: KqlintServer, params: types.CompletionParams) -> list[types.CompletionItem]:
    path, named = _name_under_cursor(ls, params)
    if named is None:
        return []
    line = params.position.line
    lines = ls.workspace.get_text_document(params.text_document.uri).lines
    typed = types.Range(types.Position(line, named.start), types.Position(line, named.end))
    replaced = ls.workspace.position_codec.range_to_client_units(lines, typed)
    return [
        types.CompletionItem(
            name,
            kind=types.CompletionItemKind.Reference,
            detail=written_kind(named.kind),
            text_edit=types.TextEdit(replaced, name),
        )
        for name in await ls.ask(partial(ls.project.names, named.kind, path, line + 1))
    ]


def _name_under_cursor(
    ls: KqlintServer, params: types.DefinitionParams | types.CompletionParams
) -> tuple[str, NameAt | None]:
    document = ls.workspace.get_text_document(params.text_document.uri)
    position = ls.workspace.position_codec.position_from_client_units(document.lines, params.position)
    return document.path, name_at(document.lines, position.line, position.character)


def serve(options: Options) -> None:
    server = KqlintServer(options)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_edited)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_edited)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_disk_changed)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))(
        _code_actions
    )
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(types.TEXT_DOCUMENT_COMPLETION)(_completion)
    server.start_io()
