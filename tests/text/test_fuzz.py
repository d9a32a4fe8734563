"""Seeded fuzzing. KQLINT_FUZZ_RUNS makes it longer."""

import math
import os
from fractions import Fraction
from random import Random

import pytest
import yaml

from kqlint.kube.quantity import ONE, UNLIMITED, parse_quantity, show_quantity
from kqlint.migrate.documents import MigrationContext, migrate_text
from kqlint.text.document import Document
from kqlint.text.full import FullReader
from kqlint.text.masks import mask, unmasked
from kqlint.text.placeholders import marked
from kqlint.text.plain import read_plain
from kqlint.text.plain_lines import NotPlain
from kqlint.text.problems import Unreadable
from kqlint.text.read import read_documents
from kqlint.text.spans import locate
from kqlint.text.values import Placeholder
from tests.text.writing import Writer

RUNS = int(os.environ.get("KQLINT_FUZZ_RUNS", "150"))
PIECES = [
    *" \n\t\r:-,[]{}#&*!|>'\"%@`?\\~=<$é\x85\u2028\ufeff\x7f",
    *(": ", "- ", " #", "\n  ", "\n- ", "\n\n", "|-\n    a", ">\n    a\n    b", "&a ", "*a", "<<: ", "!!str ", "..."),
    *("yes", "0755", "1e3", ".inf", "null", "1_0", "0x1F", "1.50", "\\n", "''", "\n---\n"),
]
TEMPLATE_PIECES = [
    *("${X}", "$X", "<x>", "__X__", "{{ .x }}", "{{", "}}", "${", "{%", "\n{{- if .x }}\n", "\n{{- else }}\n"),
    *("\n{{- end }}\n", "\n  {{- toYaml .x | nindent 2 }}\n", "\n%{ for a in b ~}\n", "\n{# c #}\n", "{{/* c */}}"),
]
MANIFEST = {
    "apiVersion": "kueue.x-k8s.io/v1beta1",
    "kind": "ClusterQueue",
    "metadata": {"name": "gpu", "labels": {"team": "vision lab"}},
    "spec": {
        "cohort": "labs",
        "admissionChecks": ["budget", "capacity"],
        "flavorFungibility": {"whenCanBorrow": "Borrow"},
    },
}


def any_value(random, depth=0):
    choice = random.random() * (depth + 1)
    if choice < 0.6:
        return any_mapping(random, depth + 1)
    if choice < 1:
        return [any_value(random, depth + 1) for _ in range(random.randint(0, 3))]
    return random.choice(("text", "two words", "a/b.c", "yes", "", "1", 1, -2.5, True, None))


def any_mapping(random, depth=0):
    return {key: any_value(random, depth) for key in random.sample(("one", "two", "a/b", "four"), random.randint(1, 3))}


def damaged(random, text, pieces):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text) + 1)
        text = text[:at] + random.choice(["", *pieces]) + text[at + random.choice((0, 0, 1, 3)) :]
    return text


def typed(value):
    """Tells True from 1, and a placeholder from text."""
    if isinstance(value, dict):
        return [(typed(key), typed(item)) for key, item in value.items()]
    return tuple(map(typed, value)) if isinstance(value, list) else (type(value).__name__, value)


def paths(value, path=()):
    yield path
    for step, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from paths(item, (*path, step))


def test_any_layout_reads_as_the_data_that_was_written():
    for seed in range(RUNS * 3):
        random = Random(seed)
        data = any_mapping(random)
        assert [each.data for each in read_documents(Writer(random).document(data))] == [data], seed


@pytest.mark.parametrize("templated", [False, True])
def test_the_fast_reader_agrees_with_the_full_one_or_declines(templated):
    agreed = 0
    for seed in range(RUNS * 30):
        random = Random(seed)
        text = (
            damaged(random, Writer(random).document(any_mapping(random)), PIECES + TEMPLATE_PIECES * templated) + "\n"
        )
        if "\n---" in "\n" + text:
            continue
        try:
            fast = read_plain(text, templated)
        except NotPlain:
            continue
        full = FullReader(text, templated).read(Document(None, 1, 0, len(text)))
        assert [typed(getattr(each, "data", each)) for each in full] == [typed(fast)] * (fast is not None), text
        agreed += 1
    assert agreed > RUNS * 3


def test_damaged_text_gives_documents_or_problems_on_lines_that_exist():
    for seed in range(RUNS * 15):
        random = Random(seed)
        data = any_mapping(random)
        whole = (
            Writer(random).document(data) if seed % 4 else yaml.dump(data, default_style='"', default_flow_style=True)
        )
        text = damaged(random, whole, PIECES + TEMPLATE_PIECES)
        for each in read_documents(text, templated=True):
            lines = (
                [each.line]
                if isinstance(each, Unreadable)
                else [locate(text, each, at).line for at in paths(each.data)]
            )
            assert all(1 <= line <= text.count("\n") + 1 for line in lines), text


def test_a_damaged_manifest_is_migrated_whole_or_not_at_all():
    migrated = 0
    for seed in range(RUNS * 8):
        random = Random(seed)
        before = damaged(random, Writer(random).document(MANIFEST), PIECES + TEMPLATE_PIECES)
        after, remarks = migrate_text(before, MigrationContext())
        assert (after != before) == any(each.kind == "changed" for each in remarks), before
        assert migrate_text(after, MigrationContext()).text == after, before
        migrated += after != before
    assert migrated > RUNS


def test_masking_keeps_every_offset_and_placeholders_come_back_as_written():
    for seed in range(RUNS * 15):
        random = Random(seed)
        text = "".join(random.choices(PIECES + TEMPLATE_PIECES * 2, k=random.randint(1, 12)))
        masked = mask(text, every_branch=bool(seed % 2))
        assert len(masked.source) == len(text), text
        assert all(new in (old, "\n") for old, new in zip(text, unmasked(masked.source), strict=True)), text
        assert all(0 <= each.start <= each.end <= len(text) for each in masked.logic), text
        assert marked(text) == text
        assert isinstance(marked(text), Placeholder) or "${X}" not in text, text


def test_a_quantity_is_its_exact_amount_rounded_up_to_billionths():
    factors = {"": 1, "n": Fraction(1, ONE), "m": Fraction(1, 1000), "k": 1000, "G": ONE, "Ki": 2**10, "Mi": 2**20}
    factors |= {"e3": 1000, "E-12": Fraction(1, 10**12), "e+0": 1}
    random = Random(0)
    for _ in range(RUNS * 20):
        number = f"{random.randrange(10**6)}" + random.choice(("", ".", f".{random.randrange(10**12):012}"))
        suffix, sign = random.choice(list(factors)), random.choice(("", "+", "-"))
        amount = math.ceil(Fraction(number) * factors[suffix] * ONE) * (-1 if sign == "-" else 1)
        assert parse_quantity(sign + number + suffix) == amount, sign + number + suffix
        assert parse_quantity(show_quantity(amount, random.choice(("cpu", "memory")))) == amount


def test_any_text_is_a_bounded_quantity_or_none():
    random = Random(0)
    for _ in range(RUNS * 40):
        text = "".join(random.choices([*"0019..eE+-mKiG _٣\n", "999999999", "9" * 150], k=random.randint(0, 7)))
        assert abs(parse_quantity(text) or 0) <= UNLIMITED, text
        assert parse_quantity(text) is None or not set(text) & set("_٣"), text
