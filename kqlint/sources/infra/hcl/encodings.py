"""YAML and JSON to and from values, without losing where each was set."""

import base64
import json

import yaml

from kqlint.kube.manifest import Origin
from kqlint.sources.infra.places import InfraPlace, PlacesOrigin, RenderedOrigin
from kqlint.sources.infra.values import EvaluationError, Value, from_document, plain, to_string, unknown
from kqlint.sources.origin import FileOrigin
from kqlint.text.read import Document, read_documents
from kqlint.text.values import Placeholder

_ESCAPED_BY_GO = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}


def encode_base64(place: InfraPlace, text: Value) -> Value:
    if text.unknown:
        return unknown(place, encodes=text)
    return Value(base64.b64encode(to_string(text.data).encode()).decode(), place, encodes=text)


def encode_json(place: InfraPlace, value: Value) -> Value:
    if not value.wholly_known:
        return unknown(place, encodes=value)
    text = json.dumps(plain(value), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return Value(text.translate(_ESCAPED_BY_GO), place, encodes=value)


def encode_yaml(place: InfraPlace, value: Value) -> Value:
    """The text means what Terraform's does, but is quoted differently."""
    if not value.wholly_known:
        return unknown(place, encodes=value)
    return Value(yaml.safe_dump(plain(value), width=2**20).removesuffix("...\n"), place, encodes=value)


def decode_documents(text: Value) -> list[Value] | None:
    """The documents of a string, which may be partly unknown. None if even their shape is unknown."""
    if text.encodes is not None:
        return [text.encodes]
    if text.unknown and not text.segments:
        return None
    written = str(to_string(text.data))
    values = []
    for document in read_documents(written, text.unknown):
        if not isinstance(document, Document):
            if text.unknown:
                return None
            raise EvaluationError(document.cause)
        origin: Origin = PlacesOrigin({(): text.place})
        if text.segments:
            origin = RenderedOrigin(FileOrigin(text.place.file, written, document), text.segments)
        if type(document.data) is Placeholder:
            return None
        values.append(from_document(document.data, origin, document.uncertain))
    return values
