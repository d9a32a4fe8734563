"""A packed subchart without its values schemas, which may refer to others by URL.

Helm's own `--skip-schema-validation` came only with 3.16.
"""

import gzip
import io
import tarfile
import zlib

# Helm itself refuses a chart that unpacks to more.
_LARGEST_CHART = 100 * 2**20
_DEEPEST = 10


def without_schemas(archive: bytes, depth: int = 0) -> bytes:
    """Empty, so that Helm refuses it, for an archive that is damaged, too large or nested too deep."""
    repacked = io.BytesIO()
    size = 0
    try:
        with (
            tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as old,
            tarfile.open(fileobj=repacked, mode="w") as new,
        ):
            for member in old:
                size += member.size
                if size > _LARGEST_CHART or depth > _DEEPEST:
                    return b""
                file = old.extractfile(member) if member.isfile() else None
                if file is None or member.name.endswith("/values.schema.json"):
                    continue
                content = without_schemas(file.read(), depth + 1) if member.name.endswith(".tgz") else file.read()
                entry = tarfile.TarInfo(member.name)
                entry.size = len(content)
                new.addfile(entry, io.BytesIO(content))
    except (tarfile.TarError, zlib.error, EOFError, OSError):
        return b""
    # With no timestamp, the same chart gives the same bytes.
    return gzip.compress(repacked.getvalue(), compresslevel=1, mtime=0)
