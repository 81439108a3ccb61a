"""DB-API's type objects and constructors."""
import datetime


class _TypeGroup:
    """Equals the names of its SQL types, as a cursor's description gives them."""

    def __init__(self, names: str) -> None:
        self._names = names.split()

    def __eq__(self, other: object) -> bool:
        return other is self or isinstance(other, str) and "[" not in other and other.split("(")[0] in self._names

    def __hash__(self) -> int:
        return id(self)


STRING = _TypeGroup("VARCHAR JSON")
BINARY = _TypeGroup("BLOB")
NUMBER = _TypeGroup("TINYINT SMALLINT INTEGER BIGINT UTINYINT USMALLINT UINTEGER UBIGINT FLOAT16 FLOAT DOUBLE DECIMAL")
DATETIME = _TypeGroup("DATE TIME TIMESTAMP TIMESTAMP_S TIMESTAMP_MS TIMESTAMP_NS TIMESTAMPTZ TIMESTAMPTZ_NS")
ROWID = _TypeGroup("")

Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
Binary = bytes
DateFromTicks = datetime.date.fromtimestamp
TimestampFromTicks = datetime.datetime.fromtimestamp


def TimeFromTicks(ticks: float) -> datetime.time:
    return datetime.datetime.fromtimestamp(ticks).time()
