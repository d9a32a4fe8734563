"""`check` as JUnit XML: a case for the run, one for each finding, and a skipped one for each thing not judged."""

import re
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from kqlint.engine.check_report import Report
from kqlint.findings.finding import Finding
from kqlint.report.ci import repository_paths, worst_first
from kqlint.report.excerpts import finding_lines
from kqlint.report.style import Paint, printable
from kqlint.report.summary import summary_lines
from kqlint.text.words import plural

# All that XML forbids and `printable` lets through.
_NONCHARACTERS = re.compile("[\ufffe\uffff]")


def render_junit(report: Report, paint: Paint) -> str:
    in_repository = repository_paths(report)
    cases = [_run_case(report), *(_finding_case(each, in_repository(each.place.path)) for each in worst_first(report))]
    for gap in report.not_judged:
        cases.append(_case("kqlint", f"not judged: {gap.reason}"))
        SubElement(cases[-1], "skipped", message=printable(f"{plural(gap.times, 'time')}. {gap.help}".strip()))
    _number_repeats(cases)
    counts = {
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": "0",
        "time": "0",
    }
    suites = Element("testsuites", counts, name="kqlint")
    SubElement(suites, "testsuite", counts, name="kqlint", skipped=str(len(report.not_judged))).extend(cases)
    indent(suites)
    # As ASCII, so that it is the UTF-8 that it declares whatever the encoding of stdout.
    body = _NONCHARACTERS.sub("", tostring(suites, encoding="unicode")).encode("ascii", "xmlcharrefreplace").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _case(group: str, name: str) -> Element:
    return Element("testcase", classname=printable(group), name=printable(name), time="0")


def _run_case(report: Report) -> Element:
    case = _case("kqlint", "kqlint ran")
    SubElement(case, "system-out").text = "\n".join(summary_lines(report, Paint()))
    return case


def _finding_case(finding: Finding, file: str) -> Element:
    case = _case(file, f"{finding.rule}: {finding.object.title if finding.object else file}")
    case.attrib |= {"file": printable(file), "line": str(finding.line)}
    if finding.severity == "note":
        result = SubElement(case, "system-out")
    else:
        result = SubElement(case, "failure", type=finding.severity, message=printable(finding.message))
    result.text = "\n".join(finding_lines(finding, Paint()))
    return case


def _number_repeats(cases: list[Element]) -> None:
    """GitLab keeps only the first case of a name."""
    seen: Counter[str] = Counter()
    for case in cases:
        name = case.attrib["name"]
        seen[name] += 1
        if seen[name] > 1:
            case.set("name", f"{name} ({seen[name]})")
