"""Turns frames and parameters into Arrow streams, keeping NaN apart from NULL."""
import datetime
import decimal
import os
import sys
import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from . import _errors

Parameters = Sequence[Any] | Mapping[str, Any]
_Keys = tuple[str, ...] | None

_NOT_CONVERTIBLE = (pa.ArrowException, OverflowError, TypeError, ValueError)


class _Pieces:
    """A file that keeps the buffers written to it, so that nothing is copied."""

    closed = False

    def __init__(self) -> None:
        self.buffers: list[pa.Buffer] = []

    def write(self, data: Any) -> None:
        if len(data) > 0:
            self.buffers.append(data if isinstance(data, pa.Buffer) else pa.py_buffer(data))


def _stream(rows: Any) -> list[pa.Buffer]:
    pieces = _Pieces()
    with pa.ipc.new_stream(pieces, rows.schema) as writer:
        for batch in [rows] if isinstance(rows, pa.RecordBatch) else rows:
            writer.write_batch(batch)
    return pieces.buffers


def _is(value: object, module: str, kind: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def frame(data: Any) -> list[pa.Buffer]:
    if _is(data, "pandas", "Series"):
        data = data.to_frame()
    if _is(data, "pandas", "DataFrame"):
        # pandas's own Arrow stream would turn NaN into NULL.
        levels = [(name, data.index.get_level_values(i)) for i, name in enumerate(data.index.names)
                  if name is not None and name not in data.columns]
        columns = [*data.items(), *levels]
    elif _is(data, "numpy", "ndarray"):
        if data.dtype.names:
            columns = [(name, data[name]) for name in data.dtype.names]
        else:
            columns = [(f"column{i}", column) for i, column in enumerate([data] if data.ndim < 2 else data.T)]
    elif hasattr(data, "__arrow_c_stream__"):
        return _stream(pa.RecordBatchReader.from_stream(data))
    elif isinstance(data, Mapping):
        columns = list(data.items())
    else:
        raise TypeError(f"Expected a pandas frame, NumPy arrays or an Arrow stream, not {type(data).__name__}")
    arrays = []
    for name, column in columns:
        try:
            arrays.append(_array(column))
        except _NOT_CONVERTIBLE as failure:
            raise _errors.conversion(f"The column {name!r} has no SQL type: {failure}") from None
        if arrays[-1].type == pa.struct([]):
            raise _errors.conversion(f"The column {name!r} has no SQL type: its dicts have no keys")
        if len(arrays[-1]) != len(arrays[0]):
            raise _errors.conversion(
                f"The column {name!r} has {len(arrays[-1])} values, but the first has {len(arrays[0])}")
    return _stream(pa.Table.from_arrays(arrays, [str(name) for name, _ in columns]).to_reader())


def _array(column: Any) -> pa.Array:
    if isinstance(column, (pa.Array, pa.ChunkedArray)):
        return column
    if _is(column, "numpy", "ndarray"):
        column = column.astype(column.dtype.newbyteorder("="), copy=False)
        if column.dtype.kind in "mM" and column.dtype.name.endswith(("[h]", "[m]")):
            column = column.astype(column.dtype.kind + "8[s]")
        if column.ndim > 1:
            return pa.FixedSizeListArray.from_arrays(_array(column.reshape(-1, *column.shape[2:])), column.shape[1])
        if column.dtype != object:
            return pa.array(column, from_pandas=False)
    elif hasattr(column, "isna"):
        if _is(column.dtype, "numpy", "dtype") and column.dtype.kind in "fiub":
            return _array(column.to_numpy())
        if _is(column.dtype, "pandas", "SparseDtype"):
            return _array(column.to_numpy())
        if _is(column.dtype, "pandas", "PeriodDtype"):
            return pa.array(column.array.to_timestamp())
        if column.dtype != object:
            return pa.array(column)
        return _objects(column.to_numpy(), sys.modules["numpy"].asarray(column.isna()))
    return _objects(column)


def _objects(values: Any, missing: Any = None) -> pa.Array:
    """`missing` marks what pandas counts as such, which includes NaN."""
    if isinstance(values, (str, bytes)):
        raise ValueError("it is one value, not a list")
    if missing is not None and missing.any():
        # pyarrow would read NaT among dates as the year 1.
        values = values.copy()
        values[missing] = [value if _is_float(value) else None for value in values[missing]]
    try:
        return _infer(values)
    except _NOT_CONVERTIBLE:
        # Among objects that are not numbers, pandas writes NaN for a missing one.
        return _infer([None if missing is not None and missing[row] else _plain(value)
                       for row, value in enumerate(values)])


def _infer(values: Any, kind: pa.DataType = None) -> pa.Array:
    if not isinstance(next((value for value in values if value is not None), None), uuid.UUID):
        return pa.array(values, kind, from_pandas=False)
    if not all(value is None or isinstance(value, uuid.UUID) for value in values):
        raise ValueError("it mixes UUIDs with other values")
    return pa.array([value and value.bytes for value in values], pa.uuid())


def _is_float(value: object) -> bool:
    return isinstance(value, float) or _is(value, "numpy", "floating")


def parameters(row: Parameters) -> list[pa.Buffer]:
    keys, values = _plain_row(row)
    return _parameter_stream(keys, [values]) if values else []


def parameter_rows(rows: Iterable[Parameters]) -> list[pa.Buffer]:
    """Returns a stream for each run of rows whose values have the same types, each ended by an empty piece."""
    runs: list[tuple[_Keys, list[list[Any]]]] = []
    kinds: list[object] = []
    for keys, row in map(_plain_row, rows):
        own = [_kind(value) for value in row]
        follows = runs and keys == runs[-1][0]
        if own != kinds or not follows:
            if follows and len(own) == len(kinds) and all(a is None or b is None or a == b for a, b in zip(own, kinds)):
                kinds = [a or b for a, b in zip(own, kinds)]
            else:
                kinds = own
                runs.append((keys, []))
        runs[-1][1].append(row)
    return [piece for run in runs for piece in (*_parameter_stream(*run), pa.py_buffer(b""))]


def _kind(value: object) -> object:
    """Returns what two values must share for one Arrow array to hold both unchanged. None suits any."""
    kind = type(value)
    if kind in (int, float, str, bool, bytes, datetime.date, datetime.timedelta, uuid.UUID):
        return kind
    if kind is datetime.datetime:
        return kind, getattr(value, "tzinfo") is None
    return None if value is None else _scalars([value]).type


def _plain_row(row: Parameters) -> tuple[_Keys, list[Any]]:
    if isinstance(row, (str, bytes)) or not isinstance(row, Iterable):
        raise _errors.from_engine(
            "sql.invalid", "42000", f"Parameters come in a list or a dict, not a {type(row).__name__}")
    keys, values = (tuple(row), row.values()) if isinstance(row, Mapping) else (None, row)
    return keys, [value if type(value) in (float, str) else _plain(value) for value in values]


def _plain(value: Any) -> Any:
    if isinstance(value, int):
        return value if -2**63 <= value < 2**63 else decimal.Decimal(value)
    if isinstance(value, os.PathLike):
        return str(value)
    if _is(value, "numpy", "ndarray") and value.ndim == 0:
        return _plain(value[()])
    if _is(value, "numpy", "datetime64") and not value.dtype.name.endswith("[ns]"):
        return value.item()
    if _is(value, "pandas", "Series") or (_is(value, "numpy", "ndarray") and value.ndim > 1):
        return list(value)
    if isinstance(value, datetime.time) and value.tzinfo is not None:
        raise _errors.conversion(f"The time {value} has a zone, which TIME cannot keep")
    pandas = sys.modules.get("pandas")
    return None if pandas and (value is pandas.NA or value is pandas.NaT) else value


def _scalars(values: Sequence[Any]) -> pa.Array:
    # pyarrow would drop the nanoseconds of pandas's times.
    first = next((value for value in values if value is not None), None)
    kind = None
    if _is(first, "pandas", "Timestamp") and any(getattr(value, "nanosecond", 0) for value in values):
        kind = pa.timestamp("ns", getattr(first, "tzinfo") and "UTC")
    elif _is(first, "pandas", "Timedelta"):
        kind = pa.duration("ns")
    try:
        return _infer(values, kind)
    except _NOT_CONVERTIBLE as failure:
        raise _errors.conversion(f"A parameter of type {type(first).__name__} has no SQL type: {failure}") from None


def _parameter_stream(keys: _Keys, rows: list[list[Any]]) -> list[pa.Buffer]:
    columns = [_scalars(column) for column in zip(*rows)]
    if not columns:
        return _stream(pa.RecordBatch.from_struct_array(pa.array([{}] * len(rows), pa.struct([]))))
    names = [f":{key}" for key in keys] if keys else [f"${i + 1}" for i in range(len(columns))]
    return _stream(pa.RecordBatch.from_arrays(columns, names))
