import pytest

from kqlint.text.decode import decode
from kqlint.text.problems import MAX_BYTES, MAX_DEPTH, Unreadable
from kqlint.text.read import read_documents
from kqlint.text.spans import locate
from kqlint.text.values import Placeholder, Span


def data_of(text, **options):
    (document,) = read_documents(text, **options)
    return document.data


def problem_of(text):
    (problem,) = [each for each in read_documents(text) if isinstance(each, Unreadable)]
    return problem


@pytest.mark.parametrize("anchor", ["", "&full "], ids=["fast", "full"])
@pytest.mark.parametrize(
    ("written", "value"),
    [
        *{"y": True, "on": True, "no": False, "~": None, "1e3": 1000, "2.0": 2, "3e-4": 0.0003}.items(),
        *{"0755": 493, "0o17": 15, "089": 89, "10_000": 10000, "0x1F": 31}.items(),
        *((text, text) for text in ("2026-03-01", "12:30:00", "1e999", "oN", "None", "app:1")),
    ],
)
def test_a_scalar_means_what_it_means_to_kubectl(anchor, written, value):
    read = data_of(f"key: {anchor}{written}\n")["key"]
    assert (read, type(read)) == (value, type(value))


def test_keys_become_strings_and_a_merge_overwrites_what_is_above_it():
    assert data_of("on: 1\n2: a\n") == {"true": 1, "2": "a"}
    assert data_of("a: &a {x: 1, z: 1}\nb: {x: 2, <<: *a, z: 2}\n")["b"] == {"x": 1, "z": 2}


def test_an_alias_is_a_copy():
    data = data_of("a: &a {x: [1]}\nb: *a\n")
    assert data["a"] == data["b"]
    assert data["a"]["x"] is not data["b"]["x"]


@pytest.mark.parametrize(
    "written",
    [
        *("${X}", "$X", "<x>", "__X__", "{{ x }}", "q-{{ .Values.x | quote }}", '"${X}"', "{user}/a:1", "a-{id}"),
        *("a-#{Build.Id}#", "<%= x %>", "a-%(x)s", "@X@", '"{x}"', "%NAME%", "a-%%NAME%%", "a-[[ .x ]]", '"[[ x ]]"'),
    ],
)
def test_a_placeholder_keeps_its_text_and_the_rest_is_read(written):
    data = data_of(f"name: {written}\ncount: 2\n", templated=True)
    assert (data, type(data["name"])) == ({"name": written.strip('"'), "count": 2}, Placeholder)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a:\n\tb: 1\n", 2, "a tab is used for indentation"),
        ("a:\n  b: 1\n\tc: 1\n", 3, "a tab is used for indentation"),
        ("a: 1\nb: 'open\nc: 2\n", 2, "quote is never closed"),
        ("a: [1, 2\nb: 3\n", 1, "`[` is not closed"),
        ("a: 1\nb: note: this\n", 2, "an unquoted value holds `: `"),
        ("a:\n    b: 1\n  c: 1\n", 3, "not indented like the entries around it"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n", 2, "merge conflict"),
        ("a: &x 1\n---\nb: *x\n", 3, "no `&x` above it"),
        ("a: 1\nb: \x1b[2J\n", 2, "control character U+001B"),
        ("# two\ra: 1\r---\rb: 2\r", 1, "carriage return alone"),
        ("```yaml\na: 1\n```\n", 1, "Markdown code fence"),
        ('// by hand\n{\n  "a": 1\n}\n', 1, "this kind of comment"),
        ("a: 1\nb:\xa02\nc: 3\n", 2, "no-break space"),
        ("a: 1\n--- b: 2\n", 2, "only a comment after `---`"),
        ('{"a": 1,\n "b": 2 "c": 3}', 2, "not valid JSON"),
    ],
)
def test_a_syntax_error_names_its_line_and_cause(text, line, cause):
    problem = problem_of(text)
    assert (problem.line, cause in problem.cause) == (line, True), problem.cause


def test_a_broken_document_costs_only_itself():
    first, broken, last = read_documents("a: 1\n---\nb: [\n---\n# c\nc: 3\n")
    assert (first.data, type(broken), last.data, last.line) == ({"a": 1}, Unreadable, {"c": 3}, 6)


@pytest.mark.parametrize("text", ["a:\n  b: 1\n  b: 2\n", '{"a": {\n  "b": 1,\n  "b": 2}}'], ids=["yaml", "json"])
def test_of_a_key_written_twice_the_last_counts_and_is_located(text):
    (document,) = read_documents(text)
    assert document.data == {"a": {"b": 2}}
    assert [(path, span.line, span.column) for path, span in document.duplicates] == [(("a", "b"), 3, 3)]


def test_columns_count_characters_and_a_missing_path_gives_its_ancestor():
    text = "first: 1\r\n---\r\nspec:\r\n  é: {größe: 12}\r\n"
    document = read_documents(text)[1]
    assert locate(text, document, ("spec", "é", "größe")) == Span(4, 7, 4, 16)
    assert locate(text, document, ("spec", "missing")) == Span(3, 1, 3, 5)


DEEP = {
    "brackets": lambda depth: "a: " + "[" * (depth - 1) + "]" * (depth - 1),
    "json": lambda depth: '{"a":' * depth + "1" + "}" * depth,
    "indentation": lambda depth: "".join(" " * level + "a:\n" for level in range(depth)),
    "dashes": lambda depth: "- " * depth + "a",
}


@pytest.mark.parametrize("way", DEEP)
def test_nesting_is_read_up_to_the_limit_and_refused_past_it(way):
    assert data_of(DEEP[way](MAX_DEPTH))
    for depth in (MAX_DEPTH + 1, 3000):
        assert problem_of(DEEP[way](depth)).cause == "values are nested more than 200 deep"


def test_aliases_of_aliases_are_refused_on_the_line_that_passes_the_limit():
    lines = ["a0: &a0 [x]", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12))]
    problem = problem_of("\n".join(lines))
    assert (problem.line, problem.cause) == (7, "aliases expand to more than 250,000 values")
    assert problem_of(f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 300}]").cause == problem.cause
    assert "alias of itself" in problem_of("a: &a [*a]").cause


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b" " * (MAX_BYTES + 1), f"larger than {MAX_BYTES >> 20} MiB"),
        (lambda: "a: 1".encode("utf-16-le"), "binary, or in an encoding"),
        (lambda: "a: 1".encode("utf-16")[:-1], "starts as UTF-16 but is damaged"),
    ],
)
def test_bytes_that_are_no_text_are_refused_with_the_cause(make, cause):
    with pytest.raises(Unreadable, match=cause):
        decode(make())


def test_a_document_that_starts_on_its_separator_is_one_problem():
    _, problem = read_documents("a: 1\n--- null\n...\n")
    assert (problem.line, problem.cause) == (2, "kubectl allows only a comment after `---`")
