"""What `migrate` did or would do: as text, as JSON, or as a patch."""

import os
import re
from collections.abc import Iterator
from difflib import unified_diff

from kqlint.findings.finding import shown_path
from kqlint.kube.target import show_version
from kqlint.migrate.run import FileMigration, Migration
from kqlint.report.json_text import as_json
from kqlint.report.style import Paint, printable
from kqlint.text.words import plural

_DIFF_STYLES = {"+": "good", "-": "error", "@": "frame"}


def migration_text(migration: Migration, written: bool, paint: Paint) -> str:
    lines = [line for file in migration.files if file.remarks for line in _file_lines(file, written, paint)]
    changed, left = migration.total("changed"), migration.total("left")
    files = plural(sum(file.is_changed for file in migration.files), "file")
    summary = f"{'Migrated' if written else 'Would migrate'} {plural(changed, 'object')} in {files}"
    if not changed:
        summary = "Nothing migrated" if left else f"Nothing to migrate in {plural(len(migration.files), 'file')}"
    targets = ", ".join(f"Kueue {show_version(each.version)} ({each.source})" for each in migration.targets)
    lines += [
        f"{paint('warning', 'warning')}: {paint(each.caution)}"
        for each in migration.targets
        if changed and each.caution
    ]
    if left:
        summary += f"; {left} left for a person"
    lines.append(paint(summary, "bold") + paint(f". Target: {targets}"))
    return "".join(line + "\n" for line in lines)


def _file_lines(file: FileMigration, written: bool, paint: Paint) -> Iterator[str]:
    name = shown_path(file.path)
    if file.is_changed:
        count = plural(sum(remark.kind == "changed" for remark in file.remarks), "object")
        yield f"{paint(name, 'bold')}: {'migrated' if written else 'would migrate'} {count}"
    for kind, line, subject, message, help in file.remarks:
        if kind == "note":
            yield f"{paint(name)}:{line}: {paint('note', 'note')}: {paint(f'{subject}: {message}')}"
        elif kind == "left":
            yield f"{paint(name)}:{line}: {paint('left', 'error')}: {paint(f'{subject} needs a person: {message}')}"
            yield f"  help: {paint(help)}"


def migration_json(migration: Migration, written: bool, paint: Paint) -> str:
    def remarks(kind: str) -> list[dict[str, object]]:
        return [
            {"file": shown_path(file.path), "line": each.line, "object": each.subject, "message": each.message}
            | ({"help": each.help} if each.help else {})
            for file in migration.files
            for each in file.remarks
            if each.kind == kind
        ]

    fields = {
        "version": 1,
        "written": written,
        "changed": [shown_path(file.path) for file in migration.files if file.is_changed],
        "notes": remarks("note"),
        "left": remarks("left"),
        "warnings": [target.caution for target in migration.targets if target.caution],
        "summary": {"files": len(migration.files), "objects": migration.total("changed")},
    }
    return as_json(fields)


def migration_diff(migration: Migration, paint: Paint | None = None) -> bytes:
    """A patch that `git apply` takes. With `paint` it is for a terminal instead, and holds no control characters."""
    parts = []
    for file in migration.files:
        lines = list(_diff_lines(file)) if file.is_changed else []
        if paint:
            lines = [paint(line.rstrip("\r\n"), _DIFF_STYLES.get(line[0], "")) + "\n" for line in lines]
        parts.append(file.old._replace(bom=b"", encoding="utf-8").encode("".join(lines)))
    return b"".join(parts)


def _diff_lines(file: FileMigration) -> Iterator[str]:
    mark, name = "\ufeff" if file.old.bom else "", shown_path(file.path)
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", mark + text) for text in (file.old.text, file.new_text))
    for line in unified_diff(old, new, _patch_name(f"a/{name}"), _patch_name(f"b/{name}")):
        yield from [line] if line.endswith("\n") else [line + "\n", "\\ No newline at end of file\n"]


def _patch_name(path: str) -> str:
    """An odd name is quoted as git quotes it, with its bytes in octal."""
    if printable(path) == path and '"' not in path and "\\" not in path:
        return path
    quoted = re.sub(rb"[^\w./ -]", lambda found: b"\\%03o" % found[0][0], os.fsencode(path))
    return f'"{quoted.decode()}"'
