"""Plimsoll: an embedded columnar SQL engine with one right answer for every float.

    import plimsoll
    plimsoll.sql("SELECT sensor, sum(charge) FROM 'readings.parquet' GROUP BY sensor").df()
"""
import functools
from typing import Any

from ._connection import Connection, Cursor, connect
from ._errors import (DatabaseError, DataError, Error, IntegrityError, InterfaceError, InternalError,
                      NotSupportedError, OperationalError, ProgrammingError, Warning)
from ._inputs import Parameters
from ._result import Result
from ._types import (BINARY, DATETIME, NUMBER, ROWID, STRING, Binary, Date, DateFromTicks, Time, TimeFromTicks,
                     Timestamp, TimestampFromTicks)

__all__ = [
    "BINARY", "Binary", "Connection", "Cursor", "DATETIME", "DataError", "DatabaseError", "Date", "DateFromTicks",
    "Error", "IntegrityError", "InterfaceError", "InternalError", "NUMBER", "NotSupportedError", "OperationalError",
    "ProgrammingError", "ROWID", "Result", "STRING", "Time", "TimeFromTicks", "Timestamp", "TimestampFromTicks",
    "Warning", "apilevel", "connect", "execute", "paramstyle", "register", "sql", "threadsafety",
]

apilevel = "2.0"
threadsafety = 2
paramstyle = "qmark"

_default = functools.cache(connect)


def sql(query: str, params: Parameters | None = None) -> Result:
    """Runs Connection.sql on this process's default temporary database."""
    return _default().sql(query, params)


def execute(query: str, parameters: Parameters | None = None) -> Cursor:
    """Runs Connection.execute on the default database."""
    return _default().execute(query, parameters)


def register(name: str, frame: Any) -> Connection:
    """Runs Connection.register on the default database."""
    return _default().register(name, frame)
