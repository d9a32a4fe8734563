"""The CEL language and Kubernetes' libraries, one expression at a time."""

import pytest

from kqlint.cel.checker import NEWEST, Environment
from kqlint.cel.errors import CompileError, EvalError
from kqlint.cel.inputs import as_value
from kqlint.cel.program import TOO_COSTLY, compile_expression
from kqlint.cel.run import Run
from kqlint.cel.types import BOOL, DYN
from kqlint.kube.reasons import PLACEHOLDER_GAP
from kqlint.text.values import Placeholder

OBJECT = {"name": "train", "count": 2, "labels": {"team": "vision"}, "sizes": [1, 2, 3], "queue": Placeholder("${Q}")}


def value_of(expression, kubernetes=NEWEST):
    program = compile_expression(expression, Environment((("object", DYN),), kubernetes))
    return program.evaluate(Run({"object": as_value(OBJECT)}))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - 4", 3),
        ("object.sizes.orValue([]).size()", 3),
        ("{true: 1}[?false].orValue(2)", 2),
        ("{dyn(1): 'a', dyn(true): 'b'}.size()", 2),
        ("dyn(true) in {1: 'a'}", False),
        ("{true: 1}.all(key, key)", True),
        ("9007199254740993 > 9007199254740992.0", False),
        ("'%s'.format([[duration('1m')]])", '[duration("60s")]'),
        ("'%e'.format([2.5])", "2.500000\u00d710\u2070\u2070"),
        ("type(duration('1s')) == google.protobuf.Duration", True),
        ("google.protobuf.Int64Value{value: 2} + 1", 3),
        ("[-7 / 2, -7 % 2, int(-1.9)]", [-3, -1, -1]),
        ("object.count -1", 1),
        ("[string(1.0), string(999999.5), string(1000000.0)]", ["1", "999999.5", "1e+06"]),
        ("0x10 + int(2u)", 18),
        ("object.count < 2.5 && object.count == 2.0", True),
        ("object.labels != null", True),
        ("object.count > 1 ? 'many' : 'one'", "many"),
        ("r'\\d' + '\\u00e9\\n' + '''a'b'''", "\\dé\na'b"),
        ("'a // b' // a comment", "a // b"),
        ("type(object.count) == int && type(object.labels) == map", True),
        ("object.absent == 1 || true", True),
        ("object.absent == 1 && false", False),
        ("[has(object.labels.team), has(object.labels.tier), 'team' in object.labels]", [True, False, True]),
        ("object.?labels.?tier.orValue('none')", "none"),
        ("object.?absent.deeper.still.hasValue()", False),
        ("object.labels[?'team'].optMap(team, team.size()).value()", 6),
        ("[?object.?absent, ?object.?count]", [2]),
        ("{?'a': object.?absent, 'b': object.count}", {"b": 2}),
        ("optional.ofNonZeroValue('').or(optional.of('x')).value()", "x"),
        ("object.sizes.filter(n, n > 1).map(n, n * 2)", [4, 6]),
        ("object.sizes.exists_one(n, n > 2)", True),
        ("[0, 1].exists(n, 1 / n == 1)", True),
        ("object.sizes.all(i, n, n == i + 1)", True),
        ("object.labels.transformList(key, value, key + '=' + value)", ["team=vision"]),
        ("{'a': 1}.transformMapEntry(key, value, {value: key})", {1: "a"}),
        ("'a,b,,c'.split(',')", ["a", "b", "", "c"]),
        ("'a,b,c'.split(',', 2)", ["a", "b,c"]),
        ("['a', 'b'].join('-').upperAscii()", "A-B"),
        ("' É '.trim().lowerAscii()", "É"),
        ("['banana'.indexOf('a', 2), 'banana'.lastIndexOf('a'), 'banana'.indexOf('x')]", [3, 5, -1]),
        ("'banana'.replace('a', 'o', 2).substring(1, 4)", "ono"),
        ("'%s has %d, %.2f'.format([object.name, object.count, 0.5])", "train has 2, 0.50"),
        ("'a1b22'.findAll('[0-9]+')", ["1", "22"]),
        ("'train-7'.matches('^[a-z]+-\\\\d$')", True),
        ("[[3, 1, 2].min(), [3, 1, 2].sum(), [3, 1, 3].lastIndexOf(3)]", [1, 6, 2]),
        ("[[3, 1], [3]].flatten().distinct().sort()", [1, 3]),
        ("['bb', 'a'].sortBy(word, size(word))", ["a", "bb"]),
        ("[sets.contains([1, 2], [2]), sets.equivalent([1, 1], [1]), sets.intersects([1], [2])]", [True, True, False]),
        ("quantity('1Gi') == quantity('1024Mi')", True),
        ("quantity('1k').add(24).compareTo(quantity('1Ki'))", 0),
        ("quantity('500m').asApproximateFloat()", 0.5),
        ("[isQuantity('1 Gi'), quantity('1.5').isInteger()]", [False, False]),
        ("semver('1.2.3-rc.1').isLessThan(semver('1.2.3')) && semver('v1.10', true).minor() == 10", True),
        ("url('https://a.example:8/p?x=1&x=2').getQuery()", {"x": ["1", "2"]}),
        ("[url('https://[::1]:80/').getHostname(), url('https://a.example/p q').getEscapedPath()]", ["::1", "/p%20q"]),
        ("[cidr('10.0.0.0/8').containsIP('10.1.2.3'), isIP('010.0.0.1')]", [True, False]),
        ("format.dns1123Label().validate('Train').hasValue()", True),
        ("duration('1h30m').getMinutes()", 90),
        ("string(timestamp('2026-01-31T23:00:00Z') + duration('1h'))", "2026-02-01T00:00:00Z"),
    ],
)
def test_value(expression, value):
    assert value_of(expression) == value


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("object.labels.tier", "`tier` is not set"),
        ("object.sizes[3]", "a list of 3 has no item 3"),
        ("object.name <= 4", "`<=` does not take string and int"),
        ("object.count * 1.5", "`*` does not take int and double"),
        ("object.count / 0", "divides by zero"),
        ("9223372036854775807 + object.count", "does not fit in an int"),
        ("quantity(object.name)", "'train' is no quantity"),
        ("object.?absent.value()", "empty optional"),
        ("object.absent == 1 || false", "`absent` is not set"),
    ],
)
def test_failure(expression, words):
    result = value_of(expression)
    assert isinstance(result, EvalError)
    assert words in result.message


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("object.count =< 1", "syntax error"),
        ("(object.count", "`(` that is never closed"),
        ("'open", "string that never ends"),
        ("objet.count", "`objet`, which is not defined"),
        ("has(object.labels['team'])", "has() something other than a field"),
        ("1 == 'a'", "applies `==` to int and string"),
        ("[1, 'a']", "mixes int and string"),
        ("quantity('1') < quantity('2')", "applies `<` to quantity and quantity"),
        ("object.name.matches('(?=a)')", "no RE2 regular expression"),
        ("object.name.toLower()", "toLower(), which does not exist"),
    ],
)
def test_refused_when_compiled(expression, words):
    with pytest.raises(CompileError) as refusal:
        value_of(expression)
    assert words in refusal.value.message


def test_a_bare_field_is_not_known_to_be_a_bool():
    with pytest.raises(CompileError, match="not known to give a bool"):
        compile_expression("object.count", Environment((("object", DYN),)), BOOL)


def test_a_function_is_refused_before_its_release():
    with pytest.raises(CompileError, match=r"needs Kubernetes 1\.35"):
        value_of("[2, 1].sort()", kubernetes=(1, 34))


def test_a_placeholder_leaves_open_only_what_depends_on_it():
    assert value_of("object.queue == 'main'") == PLACEHOLDER_GAP
    assert value_of("object.queue == 'main' || object.count == 2") is True
    assert value_of("has(object.queue)") is True


@pytest.mark.parametrize(
    "expression",
    [
        "lists.range(999).all(a, lists.range(999).all(b, lists.range(999).all(c, a + b + c >= 0)))",
        "size(lists.range(9000000000)) > 0",
        "['aaaaaaaaaa']" + ".map(s, s + s + s + s + s + s + s + s)" * 14 + ".size() == 1",
        "[[1]]" + ".map(l, [l, l, l, l, l, l, l, l])" * 14 + ".flatten(99).size() == 1",
        "[" * 600 + "]" * 600 + ".size() == 1",
    ],
    ids=["loops", "range", "strings", "lists", "nesting"],
)
def test_the_cost_limit_ends_an_expression(expression):
    assert value_of(expression) == TOO_COSTLY


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("{'a': true}[dyn(b'a')] || true", "can only fail: a bytes cannot be an index"),
        ("int(dyn(1e30))", "can only fail: 1e+30 does not fit in an int"),
        ("'%d'.format(['a'])", "gives %d a string, which it cannot show"),
        ("Object{}", "makes a `Object`, which is no type here"),
        ("jsonpatch.escapeKey('a')", "calls jsonpatch.escapeKey(), which only mutations have"),
    ],
)
def test_constants_and_patch_types_are_checked_when_a_policy_is_stored(expression, message):
    with pytest.raises(CompileError) as raised:
        value_of(expression)
    assert raised.value.message == message
