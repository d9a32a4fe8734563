"""The edits that one object needs, worked out on its data, or the reason why a person must decide."""

from typing import Any

from kqlint.text.edits import CannotEdit, Edit, edit_data
from kqlint.text.read import Document
from kqlint.text.spans import is_bare_in_brackets
from kqlint.text.values import Fields, KeyPath, Placeholder, copied, dig, show_path


class NeedsPerson(Exception):
    """`path` is within the document. The message follows "needs a person: "."""

    def __init__(self, path: KeyPath, message: str, help: str) -> None:
        super().__init__(path, message, help)
        self.path = path
        self.message = message
        self.help = help


class ObjectPlan:
    """Paths are within the object at `place`. `data` is the object with the edits so far.

    `partial` says that the object is a patch, in which a missing field means "as it is" and a null "take it out".
    """

    def __init__(self, text: str, document: Document, place: KeyPath, partial: bool = False) -> None:
        self.place = place
        self.partial = partial
        self.original = self.data = dig(document.data, *place)
        self.edits: list[Edit] = []
        self.notes: list[tuple[KeyPath, str]] = []
        self._text = text
        self._document = document

    def get(self, *path: str | int) -> Any:
        """The value at a path, which may be a Placeholder. Raises NeedsPerson if a key on the way is written twice."""
        for twice, _ in self._document.duplicates:
            if (self.place + path)[: len(twice)] == twice:
                message = f"`{twice[-1]}` is written twice, or in two branches of a template"
                raise NeedsPerson(twice, message, "keep one of them, or migrate each by hand")
        return dig(self.data, *path)

    def known(self, *path: str | int) -> Any:
        """The value at a path. Raises NeedsPerson if a template fills it in or adds to it."""
        value = self.get(*path)
        has_unknown_key = isinstance(value, dict) and any(isinstance(key, Placeholder) for key in value)
        if isinstance(value, Placeholder) or has_unknown_key or self.place + path in self._document.open_ended:
            raise self.refusal(
                path, f"a template writes {_named(path)}", "migrate it and the template's values by hand"
            )
        return value

    def fields(self, *path: str | int) -> Fields:
        """A mapping all of whose keys are written down; empty if there is none."""
        value = self.known(*path)
        for key in value if isinstance(value, dict) and self._document.duplicates else ():
            if isinstance(value[key], dict):
                self.get(*path, key)
        return value if isinstance(value, dict) else {}

    def require_fixed(self, *path: str | int) -> None:
        """Refuses a collection some of whose entries a template may leave out."""
        if self.place + path in self._document.uncertain:
            raise self.refusal(path, f"a template decides what {_named(path)} holds", "migrate each branch by hand")

    def refusal(self, path: KeyPath, message: str, help: str) -> NeedsPerson:
        return NeedsPerson(self.place + path, message, help)

    def note(self, path: KeyPath, message: str) -> None:
        self.notes.append((self.place + path, message))

    def set(self, path: KeyPath, value: Any) -> None:
        if self.get(*path) is None:
            self._require_room(path)
        self._add(Edit("set", path, value))

    def drop(self, path: KeyPath, why: str = "") -> None:
        """Removes a field if it is there. With `why`, the user gets a note about it."""
        parent = dig(self.data, *path[:-1])
        if not isinstance(parent, dict) or path[-1] not in parent:
            return
        if len(parent) == 1:
            self.require_fixed(*path[:-1])
        if why:
            self.note(path, f"dropped {show_path(path)}: {why}")
        self._add(Edit("drop", path))

    def rename(self, path: KeyPath, key: str) -> None:
        """Renames a field if it is there. Where both names are, they must agree."""
        parent = dig(self.data, *path[:-1])
        if not isinstance(parent, dict) or path[-1] not in parent:
            return
        if key not in parent:
            self._add(Edit("rename", path, key))
            return
        self.require_fixed(*path[:-1])
        if parent[key] is None and not self.partial:
            self.drop((*path[:-1], key))
            self._add(Edit("rename", path, key))
            return
        if self.get(*path) not in (None, parent[key]):
            raise self.refusal(path, f"it has both `{path[-1]}` and `{key}`, and they differ", f"keep only `{key}`")
        self.drop(path, f"`{key}` says the same")

    def wrap(self, path: KeyPath, key: str) -> None:
        if isinstance(path[-1], int) and isinstance(self.get(*path), Placeholder):
            self._require_one_item(path)
        self._add(Edit("wrap", path, key))

    def move(self, path: KeyPath, to: KeyPath) -> None:
        self.require_fixed(*path[:-1])
        self._require_room(to)
        self._add(Edit("move", path, to))

    def _require_one_item(self, path: KeyPath) -> None:
        if is_bare_in_brackets(self._text, self._document, self.place + path):
            message = f"a template may write several items of {_named(path[:-1])} here"
            raise self.refusal(path, message, "put it in quotes if it is one name, or else migrate it by hand")

    def _require_room(self, path: KeyPath) -> None:
        parent = path[:-1]
        while parent and dig(self.data, *parent) is None:
            parent = parent[:-1]
        self.known(*parent)
        self.require_fixed(*parent)

    def _add(self, edit: Edit) -> None:
        self.get(*edit.path)
        if not self.edits:
            self.data = copied(self.data)
        try:
            edit_data(self.data, edit)
        except CannotEdit:
            message = f"{_named(edit.path)} cannot be converted where it stands"
            raise self.refusal(edit.path, message, "mend what `kqlint check` says of it, then migrate again") from None
        self.edits.append(edit)


def _named(path: KeyPath) -> str:
    return f"`{show_path(path)}`" if path else "its top level"
