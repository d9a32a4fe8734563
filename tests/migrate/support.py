from textwrap import dedent

from kqlint.migrate.documents import MigrationContext, migrate_text

OLD = "apiVersion: kueue.x-k8s.io/v1beta1\n"
NEW = "apiVersion: kueue.x-k8s.io/v1beta2\n"
QUEUE = OLD + "kind: ClusterQueue\nmetadata:\n  name: gpu\nspec:\n  cohort: labs\n"
MIGRATED_QUEUE = NEW + "kind: ClusterQueue\nmetadata:\n  name: gpu\nspec:\n  cohortName: labs\n"


def sides(patch):
    """The text before and after. A line that starts with `<` is only before, and one with `>` only after."""
    lines = dedent(patch).lstrip("\n").splitlines(keepends=True)
    return tuple("".join(line[2:] or "\n" for line in lines if line[0] != other) for other in "><")


def assert_migrates(patch, **context):
    """Byte for byte, with either line end, and a second run finds nothing. Gives the notes' lines and messages."""
    for newline in ("\r\n", "\n"):
        before, after = (text.replace("\n", newline) for text in sides(patch))
        text, remarks = migrate_text(before, MigrationContext(**context))
        assert [remark for remark in remarks if remark.kind == "left"] == []
        assert text == after
        again = migrate_text(after, MigrationContext(**context))
        assert (again.text, [remark for remark in again.remarks if remark.kind != "note"]) == (after, [])
    return [(remark.line, remark.message) for remark in remarks if remark.kind == "note"]


def left_alone(text, **context):
    """The line and message of the one thing that needs a person, in a text that did not change."""
    text = dedent(text).lstrip("\n")
    migrated = migrate_text(text, MigrationContext(**context))
    assert migrated.text == text
    (remark,) = migrated.remarks
    assert remark.kind == "left"
    assert remark.help
    return remark.line, remark.message
