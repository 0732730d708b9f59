"""Arrow tables and answers as DataFrames with nullable dtypes."""

import pandas as pd
import pyarrow as pa

from sotabook.analysis.answer import Answer
from sotabook.output.arrow import arrow_schema
from sotabook.output.schema import TABLES

_ARROW_TYPES = {
    column.type: arrow_schema(table.name).field(column.name).type
    for table in TABLES.values()
    for column in table.columns
}
_NULLABLE = {
    pa.string(): pd.StringDtype(),
    pa.large_string(): pd.StringDtype(),
    pa.bool_(): pd.BooleanDtype(),
    pa.int8(): pd.Int8Dtype(),
    pa.int16(): pd.Int16Dtype(),
    pa.int32(): pd.Int32Dtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.uint8(): pd.UInt8Dtype(),
    pa.uint16(): pd.UInt16Dtype(),
    pa.uint32(): pd.UInt32Dtype(),
    pa.uint64(): pd.UInt64Dtype(),
    pa.float32(): pd.Float32Dtype(),
    pa.float64(): pd.Float64Dtype(),
}


def answer_frame(answer: Answer) -> pd.DataFrame:
    schema = pa.schema([(name, _ARROW_TYPES[kind]) for name, kind in answer.columns.items()])
    return table_frame(pa.Table.from_pylist(answer.rows, schema))


def table_frame(table: pa.Table) -> pd.DataFrame:
    # DuckDB sums integers into decimals, which pandas would hold as objects.
    for at, field in enumerate(table.schema):
        if pa.types.is_decimal(field.type):
            table = table.set_column(at, field.name, _as_number(table.column(at)))
    frame: pd.DataFrame = table.to_pandas(
        types_mapper=_NULLABLE.get, date_as_object=False, ignore_metadata=True
    )
    return frame


def _as_number(decimals: pa.ChunkedArray) -> pa.ChunkedArray:
    if decimals.type.scale:
        return decimals.cast(pa.string()).cast(pa.float64())  # the direct cast is off by a bit
    try:
        return decimals.cast(pa.int64())
    except pa.ArrowInvalid:
        return decimals
