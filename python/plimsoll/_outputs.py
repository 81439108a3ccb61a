"""Turns Arrow columns into Python values and pandas columns."""
import datetime
import decimal
import itertools
import struct
from typing import Any, Callable

import pyarrow as pa

from . import _errors

_NUMBERS = {pa.type_for_alias(name).id: form for name, form in zip(
    "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float double".split(), "bBhHiIqQfd")}
_BITS = [[byte >> bit & 1 == 1 for bit in range(8)] for byte in range(256)]
_EPOCH = datetime.datetime(1970, 1, 1)
_INFINITE_DATE, _INFINITE_TIMESTAMP = 2**31 - 1, 2**63 - 1
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_DAYS_IN_400_YEARS = 146_097

# A decimal of this many digits is the shortest text of its nearest double.
_DOUBLE_DIGITS = 15


def values(column: pa.Array, shown: bool = False) -> list[Any]:
    """If the values are only `shown`, a date that Python lacks is text, and else an error."""
    kind = column.type
    if kind.id in _NUMBERS:
        return _numbers(column)
    if pa.types.is_string(kind):
        return _with_nulls(_strings(column), column)
    if pa.types.is_boolean(kind):
        return _with_nulls(_bits(column, 1), column)
    if pa.types.is_decimal128(kind):
        return _with_nulls(_decimal_values(column), column)
    if pa.types.is_float16(kind):
        return values(column.cast(pa.float32()))
    if pa.types.is_interval(kind):
        return [_interval(value) for value in column.to_pylist()]
    if pa.types.is_date(kind):
        return _moments(_date, column.view(pa.int32()), 1, shown)
    if pa.types.is_timestamp(kind):
        per_day = 86_400 * _PER_SECOND[kind.unit]
        return _moments(_timestamps(kind), column.view(pa.int64()), per_day, shown)
    if pa.types.is_time(kind):
        return [None if nanos is None else _time(nanos) for nanos in _numbers(column.view(pa.int64()))]
    if pa.types.is_struct(kind):
        names = [field.name for field in kind]
        members = zip(*(values(member, shown) for member in column.flatten()))
        return [dict(zip(names, row)) if valid else None for row, valid in zip(members, _validity(column))]
    if pa.types.is_nested(kind):
        return _lists(column, shown)
    plain: list[Any] = column.to_pylist()
    return plain


# These read Arrow's buffers, because to_pylist() makes a pyarrow object for each value on the way.
def _numbers(column: pa.Array) -> list[Any]:
    return _with_nulls(_words(column, _NUMBERS[column.type.id], len(column)), column)


def _words(column: pa.Array, form: Any, count: int) -> list[Any]:
    width = struct.calcsize(form)
    return memoryview(column.buffers()[1] or b"")[column.offset * width:][:count * width].cast(form).tolist()


def _bits(column: pa.Array, buffer: int) -> list[bool]:
    first, skipped = divmod(column.offset, 8)
    data = memoryview(column.buffers()[buffer] or b"").cast("B")[first:first + len(column) // 8 + 2]
    return [bit for byte in data for bit in _BITS[byte]][skipped:skipped + len(column)]


def _strings(column: pa.Array) -> list[str]:
    offsets = _words(column, "i", len(column) + 1) or [0]
    first = offsets[0]
    data = bytes(memoryview(column.buffers()[2] or b"")[first:offsets[-1]])
    spans = itertools.pairwise([offset - first for offset in offsets] if first else offsets)
    if data.isascii():
        text = data.decode()
        return [text[start:end] for start, end in spans]
    return [data[start:end].decode() for start, end in spans]


def _decimal_values(column: pa.Array) -> list[Any]:
    data = memoryview(column.buffers()[1] or b"")[column.offset * 16:][:len(column) * 16]
    unscaled = [high << 64 | low for low, high in struct.iter_unpack("<Qq", data)]
    scale = column.type.scale
    return [decimal.Decimal(f"{number}e-{scale}") for number in unscaled] if scale else unscaled


def _with_nulls(items: list[Any], column: pa.Array) -> list[Any]:
    return [item if valid else None for item, valid in zip(items, _bits(column, 0))] if column.null_count else items


def _moments(convert: Any, counts: pa.Array, per_day: int, shown: bool) -> list[Any]:
    try:
        return [None if count is None else convert(count) for count in _numbers(counts)]
    except OverflowError:
        if shown:
            return [None if count is None else _text(convert, count, per_day) for count in _numbers(counts)]
        raise _errors.from_engine(
            "value.out_of_range", "22003",
            "Python's dates run from the year 1 to 9999: cast the column to VARCHAR, or use arrow()") from None


def _text(convert: Any, count: int, per_day: int) -> str:
    try:
        return str(convert(count))
    except OverflowError:
        # The calendar repeats every 400 years.
        cycles, rest = divmod(count, _DAYS_IN_400_YEARS * per_day)
        moment = convert(rest)
        year, text = moment.year + 400 * cycles, str(moment)
        return f"{year}{text[4:]}" if year > 0 else f"{1 - year:04}{text[4:10]} (BC){text[10:]}"


def _validity(column: pa.Array) -> list[bool]:
    return _bits(column, 0) if column.null_count else [True] * len(column)


def _lists(column: pa.Array, shown: bool) -> list[Any]:
    kind = column.type
    if pa.types.is_fixed_size_list(kind):
        offsets = [(column.offset + row) * kind.list_size for row in range(len(column) + 1)]
    else:
        offsets = _words(column, "i", len(column) + 1) or [0]
    first = offsets[0]
    elements = column.values.slice(first, offsets[-1] - first)
    is_map = pa.types.is_map(kind)
    items: list[Any] = (list(zip(*(values(part, shown) for part in elements.flatten()))) if is_map
                        else values(elements, shown))
    # A list cannot be the key of a dict, so such a map stays a list of pairs.
    make: Any = dict if is_map and not pa.types.is_nested(kind.key_type) else list
    return [make(items[start - first:end - first]) if valid else None
            for start, end, valid in zip(offsets, offsets[1:], _validity(column))]


def _date(days: int) -> datetime.date:
    if abs(days) == _INFINITE_DATE:
        return datetime.date.max if days > 0 else datetime.date.min
    return _EPOCH.date() + datetime.timedelta(days)


def _timestamps(kind: pa.DataType) -> Callable[[int], datetime.datetime]:
    zone = datetime.timezone.utc if kind.tz else None
    epoch, per_second = _EPOCH.replace(tzinfo=zone), _PER_SECOND[kind.unit]

    def convert(count: int) -> datetime.datetime:
        if abs(count) == _INFINITE_TIMESTAMP:
            return (datetime.datetime.max if count > 0 else datetime.datetime.min).replace(tzinfo=zone)
        return epoch + datetime.timedelta(0, 0, count * 10**6 // per_second)

    return convert


def _time(nanos: int) -> datetime.time:
    moment = _EPOCH + datetime.timedelta(0, 0, nanos // 1000)
    return moment.time() if moment.day == 1 else datetime.time.max


def _interval(value: Any) -> Any:
    # A month has no fixed length.
    if value is None or value.months:
        return value
    try:
        return datetime.timedelta(value.days, 0, value.nanoseconds // 1000)
    except OverflowError:
        return value


def data_frame(table: pa.Table) -> Any:
    import pandas
    result = pandas.DataFrame({i: _series(column) for i, column in enumerate(table.columns)}, copy=False)
    result.columns = table.column_names
    return result


def _series(column: pa.ChunkedArray) -> Any:
    import numpy
    import pandas
    kind = column.type
    if pa.types.is_decimal(kind):
        return _decimals(column)
    masked = (pandas.arrays.IntegerArray if pa.types.is_integer(kind)
              else pandas.arrays.FloatingArray if pa.types.is_floating(kind)
              else pandas.arrays.BooleanArray if pa.types.is_boolean(kind) else None)
    if masked is not None:
        if column.null_count == 0:
            return numpy.require(column.to_numpy(), requirements="W")
        # Only pandas's masked arrays hold a missing value beside NaN, or beside a 64-bit integer.
        column = column.cast(pa.float32()) if pa.types.is_float16(kind) else column
        filled = column.fill_null(pa.scalar(0).cast(column.type)).to_numpy()
        return masked(numpy.require(filled, requirements="W"), column.is_null().to_numpy())
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        import pyarrow.compute as compute
        counts, infinite = (pa.int32(), _INFINITE_DATE) if pa.types.is_date(kind) else (pa.int64(), _INFINITE_TIMESTAMP)
        if not {infinite, -infinite} & set(compute.min_max(column.cast(counts)).as_py().values()):
            return column.to_pandas(date_as_object=False)
    elif pa.types.is_interval(kind):
        intervals = column.to_pylist()
        nanos = [value and value.days * 86_400 * 10**9 + value.nanoseconds for value in intervals]
        if not any(value and (value.months or abs(count) >= 2**63) for value, count in zip(intervals, nanos)):
            return numpy.array(nanos, "timedelta64[ns]")
    elif pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        element = kind.value_type
        if ((pa.types.is_floating(element) or pa.types.is_integer(element))
                and all(chunk.flatten().null_count == 0 for chunk in column.chunks)):
            return column.to_pandas()
    elif not pa.types.is_nested(kind) and not pa.types.is_time(kind) and kind != pa.uuid():
        return column.to_pandas()
    return _objects(column)


def _objects(column: pa.ChunkedArray) -> Any:
    import pandas
    return pandas.Series([value for chunk in column.chunks for value in values(chunk)], dtype=object)


def _decimals(column: pa.ChunkedArray) -> Any:
    """Returns integers or floats if they lose no digit, and else Python's own numbers."""
    import pyarrow.compute as compute
    scale = column.type.scale
    whole = pa.decimal128(38, 0)
    try:
        unscaled = pa.chunked_array([chunk.view(whole) for chunk in column.chunks], whole).cast(pa.int64())
        if scale == 0:
            return _series(unscaled)
        if scale <= 22 and (compute.max(compute.abs_checked(unscaled)).as_py() or 0) < 10**_DOUBLE_DIGITS:
            # Both operands are exact, so the quotient is the nearest double.
            return _series(compute.divide(unscaled.cast(pa.float64()), float(10**scale)))
    except pa.ArrowInvalid:
        pass
    return _objects(column)
