"""The language server's answer to an edit, timed from the change to its findings as an editor sees them."""

import asyncio
import math
import os
import re
import time
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.timing import Cost

_MISSPELT_QUEUE = (r"(kueue\.x-k8s\.io/queue-name: \S+)", r"\1x")


def answer_to_an_edit(program: str, folder: Path, job: Path, cache: Path, edits: int) -> Cost:
    """The median wall time. Each edit misspells the Job's queue or mends it, and the findings must follow."""
    seconds = asyncio.run(_time_edits(program, folder, job, cache, edits))
    return Cost(median(seconds), math.nan, math.nan)


async def _time_edits(program: str, folder: Path, job: Path, cache: Path, edits: int) -> list[float]:
    uri, right = job.as_uri(), job.read_text("utf-8")
    published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()

    def on_findings(params: types.PublishDiagnosticsParams) -> None:
        if params.uri == uri:
            published.put_nowait(params)

    client = LanguageClient("benchmark", "1")
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(on_findings)
    await client.start_io(program, "server", env=os.environ | {"KQLINT_CACHE_DIR": str(cache)})
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri()))
    client.initialized(types.InitializedParams())
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "yaml", 0, right)))
    await published.get()

    seconds = []
    for version in range(1, edits + 1):
        is_wrong = version % 2 == 1
        change = types.TextDocumentContentChangeWholeDocument(re.sub(*_MISSPELT_QUEUE, right) if is_wrong else right)
        document = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        rules = [each.code for each in (await published.get()).diagnostics]
        seconds.append(time.perf_counter() - start)
        if ("local-queue-not-found" in rules) != is_wrong:
            raise RuntimeError(f"edit {version} of {job} was answered with {rules}")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return seconds
