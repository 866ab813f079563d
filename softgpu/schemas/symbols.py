"""Symbol rows as JSON records."""

from softgpu.analysis.kernels.symbols import SymbolRow
from softgpu.schemas.records import Record, location_record


def symbol_record(row: SymbolRow) -> Record:
    record = row._asdict()
    record["location"] = location_record(row.location)
    if row.query is None:
        del record["query"], record["offset"], record["nearest"], record["source"]
    else:
        record["source"] = [frame._asdict() for frame in row.source or ()]
    return record
