"""The formats of `check`. Each is imported only when it is asked for."""

from collections.abc import Callable
from importlib import import_module

from kqlint.engine.check_report import Report
from kqlint.report.style import Paint

Renderer = Callable[[Report, Paint], str]

CHECK_FORMATS = {
    "text": "text.render_text",
    "concise": "text.render_concise",
    "json": "json_format.render_json",
    "sarif": "sarif.render_sarif",
    "github": "github.render_github",
    "gitlab": "gitlab.render_gitlab",
    "junit": "junit.render_junit",
}


def renderer(name: str) -> Renderer:
    module, function = CHECK_FORMATS[name].split(".")
    render: Renderer = getattr(import_module(f"kqlint.report.{module}"), function)
    return render
