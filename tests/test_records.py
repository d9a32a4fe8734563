"""kqlint's quick NamedTuple behaves as the standard one does."""

import pickle
import typing

import pytest

from kqlint.records import NamedTuple


class Quick(NamedTuple):
    name: str
    size: int = 1

    @property
    def doubled(self):
        return 2 * self.size


class Standard(typing.NamedTuple):
    name: str
    size: int = 1


@pytest.mark.parametrize(
    "use",
    [
        lambda kind: kind("a"),
        lambda kind: kind(size=3, name="a").size,
        lambda kind: kind("a")._replace(size=2),
        lambda kind: kind("a")._asdict(),
        lambda kind: kind._fields,
        lambda kind: kind._make(["a", 2]).size,
        lambda kind: hash(kind("a", 2)),
        lambda kind: pickle.loads(pickle.dumps(kind("a", 2))).size,
        lambda kind: repr(kind("a")).removeprefix(kind.__name__),
    ],
)
def test_it_gives_what_the_standard_one_gives(use):
    assert use(Quick) == use(Standard)


def test_it_may_have_no_fields():
    class Nothing(NamedTuple):
        """A marker."""

    assert Nothing() == ()


def test_it_keeps_its_methods_and_refuses_mistakes():
    assert Quick("a")._replace(size=4).doubled == 8
    with pytest.raises(TypeError, match="name"):
        Quick()
    with pytest.raises((TypeError, ValueError), match="colour"):
        Quick("a")._replace(colour="red")
    with pytest.raises(AttributeError):
        Quick("a").size = 2
