"""`migrate`: the new text of each file that was asked about. Nothing is written here."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.engine.workers import Progress, in_parallel
from kqlint.errors import CannotRun
from kqlint.migrate.documents import MigrationContext, may_need_work, migrate_text
from kqlint.migrate.files import SPLITS_HARD_LINK, is_hard_link, why_not_to_edit
from kqlint.migrate.patch_files import patch_files
from kqlint.migrate.remarks import Migrated, Remark, moved_down
from kqlint.migrate.target import KueueTarget, kueue_target
from kqlint.migrate.terraform import left_in_terraform
from kqlint.sources.cluster_scopes import cluster_scopes
from kqlint.sources.files.listing import CHART_FILE, TERRAFORM_ENDINGS, walk
from kqlint.sources.files.provider import STDIN
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.options import Options
from kqlint.sources.scope import Scope, project_config, whole_scope
from kqlint.text.decode import DecodedText, decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import looks_like_json

_PIECE_SIZE = 50_000


class FileMigration(NamedTuple):
    path: str
    old: DecodedText
    new_text: str
    remarks: list[Remark]

    @property
    def is_changed(self) -> bool:
        return self.new_text != self.old.text


class Migration(NamedTuple):
    """`files` are all that were asked about, changed or not."""

    files: list[FileMigration]
    targets: list[KueueTarget]

    def total(self, kind: str) -> int:
        return sum(remark.kind == kind for file in self.files for remark in file.remarks)


class _Piece(NamedTuple):
    """Whole documents of a file, after `lines` lines of it."""

    path: str
    text: str
    lines: int
    context: MigrationContext


def plan_migration(options: Options, progress: Progress | None = None) -> Migration:
    files: dict[str, FileMigration] = {}
    targets = []
    for scope in cluster_scopes(whole_scope(options, project_config(options)), options):
        scope = _with_chart_helpers(scope)
        decoded, unread = _read(scope, options.stdin)
        texts = {path: each.text for path, each in decoded.items() if path != STDIN}
        targets.append(kueue_target(options.kueue_version, scope, texts))
        found = _migrate(scope, decoded, patch_files(texts), MigrationContext(targets[-1].version), progress)
        for file in (*found, *unread, *_hidden_files(scope)):
            # A file and a link to it are one.
            files.setdefault(os.path.realpath(file.path) if os.path.islink(file.path) else file.path, file)
    return Migration(sorted(files.values(), key=lambda file: file.path), list(dict.fromkeys(targets)))


def _with_chart_helpers(scope: Scope) -> Scope:
    """A chart may write its objects in `.tpl` files, which `check` meets only through Helm."""
    charts = (os.path.dirname(path) for path in scope.focus - scope.named if os.path.basename(path) == CHART_FILE)
    folders = filter(scope.provider.is_dir, (os.path.join(chart, "templates") for chart in charts))
    helpers = {
        path
        for folder in folders
        for path in walk(folder, scope.provider, scope.config.excluded, lambda name: name.endswith(".tpl"))
    }
    return scope._replace(files=tuple(sorted({*scope.files, *helpers})), focus=scope.focus | helpers)


def _hidden_files(scope: Scope) -> Iterator[FileMigration]:
    """A note for each hidden file that still has the old API version."""
    for path in scope.hidden:
        file = SourceFile.load(path, scope.provider, namespace=None, templated=True, named=False)
        if file and file.has(b"kueue.x-k8s.io/v1beta1"):
            remark = Remark(
                "note", 1, "The file", "it mentions v1beta1, and is hidden, so it is migrated only if named"
            )
            yield FileMigration(path, DecodedText(""), "", [remark])


def _read(scope: Scope, stdin: bytes) -> tuple[dict[str, DecodedText], list[FileMigration]]:
    """The files' texts, and a remark for each unreadable one. Raises CannotRun if that is a file the user named."""
    decoded, unread = {}, []
    for path in (*scope.files, *({STDIN} & scope.focus)):
        try:
            decoded[path] = decode(stdin if path == STDIN else scope.provider.read(path))
        except (OSError, Unreadable) as error:
            cause, help = (error.cause, error.help) if isinstance(error, Unreadable) else (error.strerror, "")
            if path in scope.named or path == STDIN:
                shown = path if path == STDIN else os.path.relpath(path)
                raise CannotRun(f"cannot read {shown}: {cause}{help and '; '}{help}") from error
            if path in scope.focus:
                unread.append(FileMigration(path, DecodedText(""), "", [_unread_remark(path, str(cause), help, scope)]))
    return decoded, unread


def _unread_remark(path: str, cause: str, help: str, scope: Scope) -> Remark:
    if scope.provider.is_link(path) and not scope.provider.is_file(path):
        return Remark("note", 1, "The link", "it does not lead to a file, and is not followed")
    subject = "The folder" if scope.provider.is_dir(path) else "The file"
    return Remark("left", 1, subject, f"it cannot be read: {cause}", help or "make it readable")


def _migrate(
    scope: Scope,
    decoded: dict[str, DecodedText],
    patches: dict[str, str | None],
    context: MigrationContext,
    progress: Progress | None,
) -> Iterator[FileMigration]:
    asked = {path: each for path, each in decoded.items() if path in scope.focus}
    pieces = []
    for path, each in asked.items():
        real = os.path.realpath(path) if patches else path
        own = context._replace(is_patch=True, selects=patches[real]) if real in patches else context
        if not path.endswith(TERRAFORM_ENDINGS) and (own.selects is not None or may_need_work(each.text)):
            pieces += [_Piece(path, text, lines, own) for text, lines in _cut(each.text)]
    done = in_parallel(_migrate_pieces, pieces, [len(piece.text) for piece in pieces], progress) if pieces else []
    by_path = defaultdict(list)
    for piece, migrated in zip(pieces, (each for part in done for each in part), strict=True):
        by_path[piece.path].append(migrated)
    for path, old in asked.items():
        unchanged = Migrated(old.text, left_in_terraform(old.text) if path.endswith(TERRAFORM_ENDINGS) else [])
        parts = by_path.get(path) or [unchanged]
        remarks = sorted((remark for part in parts for remark in part.remarks), key=lambda remark: remark.line)
        file = FileMigration(path, old, "".join(part.text for part in parts), remarks)
        yield _checked_for_writing(file, scope) if file.is_changed and path != STDIN else file


def _checked_for_writing(file: FileMigration, scope: Scope) -> FileMigration:
    if refusal := why_not_to_edit(file.path, scope):
        return file._replace(new_text=file.old.text, remarks=[Remark("left", 1, "The file", *refusal)])
    if is_hard_link(file.path):
        return file._replace(remarks=[Remark("note", 1, "The file", SPLITS_HARD_LINK), *file.remarks])
    return file


def _cut(text: str) -> Iterator[tuple[str, int]]:
    """Splits a long file between documents, for the workers. One with anchors stays whole, to keep its alias limit."""
    start = lines = 0
    can_cut = len(text) > _PIECE_SIZE and not looks_like_json(text) and not re.search(r"(?<![\w&])&\w", text)
    while can_cut and (end := text.find("\n---", start + _PIECE_SIZE) + 1):
        yield text[start:end], lines
        start, lines = end, lines + text.count("\n", start, end)
    yield text[start:], lines


def _migrate_pieces(pieces: Sequence[_Piece]) -> list[Migrated]:
    done = ((migrate_text(piece.text, piece.context), piece.lines) for piece in pieces)
    return [Migrated(text, moved_down(remarks, lines)) for (text, remarks), lines in done]
