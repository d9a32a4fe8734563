"""`explain` for people: each object's way through the gates."""

from collections import Counter
from collections.abc import Iterator

from kqlint.cluster.pipeline.queue_options import LargestSize, QueueOption
from kqlint.engine.explain import Explained, Explanation
from kqlint.findings.finding import Finding
from kqlint.report.style import Paint
from kqlint.report.summary import not_judged_lines, target_lines
from kqlint.report.text import concise_line
from kqlint.text.words import listed, plural

OUTCOME_STYLES = {"ok": "good", "partial": "warning", "unknown": "note"}
_MARGIN = len("create pods") + 2


def render_explanation(explanation: Explanation, paint: Paint) -> str:
    lines: list[str] = []
    for each in explanation.objects:
        body = [*_body(each, paint)]
        # An object with nothing to tell takes one line; the others stand apart.
        if body and lines and lines[-1]:
            lines.append("")
        lines += [_heading(each, paint), *body, *([""] if body else [])]
    lines += [concise_line(finding, paint) for finding in explanation.unread]
    if lines and lines[-1]:
        lines.append("")
    outcomes = Counter(each.outcome for each in explanation.objects).most_common()
    totals = ", ".join(f"{count} {outcome}" for outcome, count in outcomes)
    last = f"Explained {plural(len(explanation.objects), 'object')}{': ' if totals else ''}{totals}"
    return "\n".join(
        [*lines, *target_lines(explanation.targets, paint), last, *not_judged_lines(explanation.not_judged, paint), ""]
    )


def verdict_lines(each: Explained, paint: Paint) -> list[str]:
    return [_heading(each, paint), *_body(each, paint)]


def _heading(each: Explained, paint: Paint) -> str:
    where = f"{each.file}:{each.line}" + (f", in {each.context}" if each.context else "")
    outcome = paint(each.outcome, OUTCOME_STYLES.get(each.outcome, "error"))
    return f"{paint(each.object.title, 'bold')}: {outcome}  {paint(f'({where})', 'dim')}"


def _row(label: str, style: str, text: str, paint: Paint) -> str:
    return f"  {paint(label.ljust(_MARGIN), style)}{paint(text)}"


def _body(each: Explained, paint: Paint) -> Iterator[str]:
    gate = ""
    for step in each.steps:
        yield _row("" if step.gate == gate else step.gate, "frame", "  " * step.depth + step.text, paint)
        gate = step.gate
    told = {step.text for step in each.steps}
    for finding in (*each.reasons, *each.remarks):
        yield from _finding_rows(finding, told, paint)
    for gap in each.gaps:
        yield _row("not judged", "note", gap.reason + (f"; {gap.help}" if gap.help else ""), paint)
    if each.queue_options == ():
        yield _row("queues", "note", "no LocalQueue in view in its namespace would admit it", paint)
    for number, option in enumerate(each.queue_options or ()):
        yield _row("" if number else "queues", "good", _option_words(option, each), paint)


def _option_words(option: QueueOption, job: Explained) -> str:
    name = option.local_queue
    if option.namespace and option.namespace != job.object.namespace:
        name = f"{option.namespace}/{name}"
    flavors = f" on {listed(option.flavors)}" if option.flavors else ""
    sizes = listed(_size_words(each, named=len(option.largest) > 1) for each in option.largest)
    return f"LocalQueue {name} would admit it{flavors}" + (f", with {sizes}" if sizes else "")


def _size_words(size: LargestSize, named: bool) -> str:
    noun = "replica" if size.pod_set is None else "pod"
    count = f"any number of {noun}s" if size.most is None else f"up to {plural(size.most, noun)}"
    return f"{count} in {size.pod_set}" if named else count


def _finding_rows(finding: Finding, told: set[str], paint: Paint) -> Iterator[str]:
    yield _row(finding.severity, finding.severity, finding.message, paint)
    details = (detail for detail in finding.details if detail not in told)
    for line in (f"{finding.file}:{finding.line}:{finding.column} [{finding.rule}]", *details):
        yield _row("", "", f"  {line}", paint)
    if finding.help:
        yield _row("", "", f"  help: {finding.help}", paint)
