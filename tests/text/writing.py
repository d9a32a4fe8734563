"""Writes data as YAML in a layout that a random generator picks, as different people would."""

import json
import re


class Writer:
    def __init__(self, random):
        self.random = random
        self.step = " " * random.choice((2, 2, 3, 4))
        self.flow_share = random.choice((0, 0.2, 0.5))
        self.comments = 0

    def document(self, data):
        return "".join(line + "\n" for line in self._mapping(data))

    def _comment(self, gap="  "):
        if self.random.random() > 0.2:
            return ""
        self.comments += 1
        return f"{gap}# remark {self.comments}: cohort, [é]"

    def _scalar(self, value):
        if not isinstance(value, str):
            return json.dumps(value)
        plain = [value] * 4 if re.fullmatch(r"[a-zA-Z][\w./-]{2,}(?<!yes)", value) else []
        return self.random.choice([*plain, f"'{value}'", f'"{value}"'])

    def _flow(self, value):
        if isinstance(value, dict):
            items = [f"{self._scalar(key)}: {self._flow(item)}" for key, item in value.items()]
        elif isinstance(value, list):
            items = [self._flow(item) for item in value]
        else:
            return self._scalar(value)
        pad = self.random.choice(("", "", " "))
        brackets = "{}" if isinstance(value, dict) else "[]"
        return brackets[0] + pad + ", ".join(items) + pad + brackets[1]

    def _flow_lines(self, head, value):
        """Brackets with an entry on each line."""
        is_mapping = isinstance(value, dict)
        items = [f"{key}: {self._flow(value[key])}" for key in value] if is_mapping else map(self._flow, value)
        commas = [*[","] * (len(value) - 1), self.random.choice(("", ","))]
        inner = [self.step + item + comma + self._comment() for item, comma in zip(items, commas, strict=True)]
        return [f"{head} {'{' if is_mapping else '['}", *inner, self.step + ("}" if is_mapping else "]")]

    def _is_inline(self, value):
        return not isinstance(value, dict | list) or not value or self.random.random() < self.flow_share

    def _mapping(self, fields):
        lines = []
        for key, value in self.random.sample(list(fields.items()), len(fields)):
            head = self._scalar(key) + ":"
            lines += filter(None, [self._comment("")]) if lines else ()
            if self._is_inline(value):
                lines.append(f"{head} {self._flow(value)}{self._comment()}")
            elif self.random.random() < self.flow_share / 2:
                lines += self._flow_lines(head, value)
            else:
                step = self.step if isinstance(value, dict) else self.random.choice(("", self.step))
                inner = self._mapping(value) if isinstance(value, dict) else self._list(value)
                lines += [head + self._comment(), *(line and step + line for line in inner)]
            lines += [""] * (self.random.random() < 0.05)
        return lines

    def _list(self, items):
        lines = []
        for item in items:
            lines += filter(None, [self._comment("")])
            inline = isinstance(item, list) or self._is_inline(item)
            first, *rest = [self._flow(item) + self._comment()] if inline else self._mapping(item)
            lines += [f"- {first}", *(line and f"  {line}" for line in rest)]
        return lines
