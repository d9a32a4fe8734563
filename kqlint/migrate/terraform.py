"""Kueue objects that are written in Terraform. They are reported, as no edit there can be proved right."""

import re

from kqlint.migrate.objects import OLD_VERSION
from kqlint.migrate.remarks import Remark

_OLD_OBJECT = re.compile(rf"""(?m)^(?![ \t]*(?:#|//)).{{0,300}}?\bapiVersion["'\\]*[ \t]*[=:][ \t"'\\]*{OLD_VERSION}""")


def left_in_terraform(text: str) -> list[Remark]:
    remarks = []
    line, reached = 1, 0
    for found in _OLD_OBJECT.finditer(text):
        line += text.count("\n", reached, found.start())
        reached = found.start()
        help = "migrate it by hand, or move it to a YAML file or template"
        remarks.append(Remark("left", line, "A Kueue object", "it is written in Terraform", help))
    return remarks
