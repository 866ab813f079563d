"""MIOpen's kernel databases, through `sqlite3`. The rules are those of kern_db.hpp, `FindRecordUnsafe`."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from softgpu.core.errors import LimitExceeded, Malformed, Step, cut
from softgpu.core.limits import GIB, Budget, Limits
from softgpu.core.region import Region, io_error, unopenable
from softgpu.formats.containers.container import Item, Member
from softgpu.formats.containers.decompress import STORED, Checksum, Expansion
from softgpu.formats.names import decode_name
from softgpu.model.found import EntryLabel
from softgpu.model.image import Packing

if TYPE_CHECKING:
    from sqlite3 import Connection

# The schema is on the first page, which has at most this size.
_SCHEMA_BYTES = 1 << 16
_TABLE = re.compile(rb"CREATE TABLE [`\"']?kern_db\b")
_COLUMNS = (b"kernel_name", b"kernel_blob", b"kernel_hash", b"uncompressed_size")
_MOST_COLUMNS = 8
_LONGEST_STATEMENT = 4096
# SQLite takes about ten for each table or index, and MIOpen's databases have a handful.
_MOST_SCHEMA_OPERATIONS = 2000
# That of the MD5.
_SMALLEST_ROW_BYTES = 32


def recognises(region: Region) -> bool:
    return bool(_TABLE.search(region.peek(0, _SCHEMA_BYTES)))


def _check_schema(database: "Connection") -> list[bytes]:
    """Gives the columns' names. A view, a virtual table or a computed column would run the file's own SQL."""
    import sqlite3

    database.setlimit(sqlite3.SQLITE_LIMIT_SQL_LENGTH, _LONGEST_STATEMENT)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _SCHEMA_BYTES)
    # The pages of a hostile file may be linked so that a query visits them without end.
    database.set_progress_handler(lambda: True, _MOST_SCHEMA_OPERATIONS)
    database.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
    query = "SELECT CAST(sql AS BLOB) FROM sqlite_master WHERE name = 'kern_db' COLLATE NOCASE"
    statements = [sql or b"" for (sql,) in database.execute(query).fetchmany(2)]
    if len(statements) != 1 or not _TABLE.match(statements[0]):
        raise Malformed("kern_db is not an ordinary table")

    columns = database.execute("PRAGMA table_xinfo(kern_db)").fetchall()
    stored = [name for _, name, *_, is_computed in columns if not is_computed]
    if len(stored) < len(columns) or len(columns) > _MOST_COLUMNS or not set(_COLUMNS) <= set(stored):
        raise Malformed(f"the table kern_db must have the stored columns {b', '.join(_COLUMNS).decode()}")
    database.set_progress_handler(None, 0)
    return stored


def _rows(database: "Connection", budget: Budget) -> Iterator[dict[bytes, Any]]:
    """Each row is claimed, which ends a table whose pages are linked many times over."""
    import sqlite3

    database.text_factory = bytes
    names = _check_schema(database)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _largest_value(budget.limits))
    # Every column, so that all the bytes that SQLite goes through are claimed.
    for count, row in enumerate(database.execute("SELECT * FROM kern_db NOT INDEXED"), 1):
        budget.limits.check("entries", count, "the number of rows in the database, at least,")
        size = sum(len(value) for value in row if isinstance(value, bytes))
        budget.claim(max(size, _SMALLEST_ROW_BYTES), budget.depth)
        yield dict(zip(names, row, strict=True))


def _largest_value(limits: Limits) -> int:
    """SQLite itself takes no more than 1 GiB."""
    return min(limits.container_memory_bytes // (2 * _MOST_COLUMNS), GIB)


def _opener(row: dict[bytes, Any], budget: Budget) -> Callable[[], Any]:
    """A size of 0 says that the blob is not compressed."""
    blob, digest, size = row[b"kernel_blob"], row[b"kernel_hash"], row[b"uncompressed_size"]
    is_digest = isinstance(digest, bytes) and re.fullmatch(rb"[0-9a-fA-F]{32}", digest)
    if not (isinstance(blob, bytes) and is_digest and isinstance(size, int) and size >= 0):
        return partial(unopenable, Malformed("the row needs a blob, its MD5 in hexadecimal and a size"))
    stream = Region(blob, 0, len(blob), None)
    checksum = Checksum("MD5", bytes.fromhex(digest.decode()))
    if size:
        return Expansion("bzip2", stream, size, budget, checksum)
    return Expansion(STORED, stream, len(blob), budget, checksum)


def _member(row: dict[bytes, Any], index: int, budget: Budget) -> Member:
    name = row[b"kernel_name"] if isinstance(row[b"kernel_name"], bytes) else b""
    budget.limits.check("name_bytes", len(name), "the length of a kernel's name")
    step = Step("entry", decode_name(name, budget), index)
    return Member(step, None, _opener(row, budget), label=EntryLabel(entry_id=None, target=None))


@contextmanager
def _opened(region: Region) -> Iterator["Connection"]:
    """SQLite reads only files that have a name, so it gets a copy."""
    import sqlite3
    import tempfile
    from pathlib import Path

    descriptor, name = tempfile.mkstemp()
    path = Path(name)
    try:
        with open(descriptor, "wb") as copy:
            copy.writelines(region.chunks())
        address = f"{path.as_uri()}?mode=ro&immutable=1"
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            # At once, so that no signal can leave the copy behind. Windows refuses while it is open.
            with suppress(PermissionError):
                path.unlink()
            yield database
    finally:
        path.unlink(missing_ok=True)


def members(region: Region, budget: Budget) -> Iterator[Item]:
    import sqlite3

    try:
        with _opened(region) as database:
            yield Packing("kdb", size=None, stored_size=region.size)
            for index, row in enumerate(_rows(database, budget)):
                if row[b"kernel_blob"] != b"" or row[b"uncompressed_size"]:
                    yield _member(row, index, budget)
    except OSError as error:
        raise io_error("write a temporary file (TMPDIR chooses the folder)", error) from None
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_TOOBIG:
            finding = f"a value in the database has over {_largest_value(budget.limits)} bytes"
            raise LimitExceeded(budget.limits.refusal("container_memory_bytes", finding)) from None
        raise Malformed(f"the database is damaged: {cut(str(error))}") from None
