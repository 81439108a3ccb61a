"""DB-API's connections and cursors."""
import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from . import _bridge, _errors, _inputs, _outputs
from ._inputs import Parameters
from ._result import Description, Result, Row


class Cursor:
    """Runs statements in its connection's session. Each way to fetch consumes the rows."""

    def __init__(self, connection: "Connection") -> None:
        self.connection = connection
        self.arraysize = 1
        self.rowcount = -1
        self._last: Result | None = None
        self._closed = False

    def _reset(self) -> None:
        if self._closed:
            raise _errors.closed("The cursor is closed")
        last, self._last, self.rowcount = self._last, None, -1
        if last is not None:
            last.close()

    def _result(self) -> Result:
        if self._closed or not self.connection._release.alive:
            raise _errors.closed("The cursor is closed")
        if self._last is None:
            raise _errors.from_engine("sql.invalid", "42000", "No query has been run")
        return self._last

    def execute(self, query: str, parameters: Parameters | None = None) -> "Cursor":
        self._reset()
        self._last = self.connection.sql(query, parameters)
        self.rowcount = self._last.rowcount
        return self

    def executemany(self, query: str, parameters: Iterable[Parameters]) -> "Cursor":
        """Runs a statement for each row of parameters. Outside a transaction, all take effect or none."""
        self._reset()
        reply = _bridge.request("execute_many", self.connection._handle, query, _inputs.parameter_rows(parameters))
        self.rowcount = int(reply.to_pybytes())
        return self

    @property
    def description(self) -> Description | None:
        return None if self._last is None else self._last.description

    def fetchone(self) -> Row | None:
        return self._result().fetchone()

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return self._result().fetchmany(self.arraysize if size is None else size)

    def fetchall(self) -> list[Row]:
        return self._result().fetchmany(2**62)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._result())

    def batches(self, max_rows: int = 1_000_000) -> pa.RecordBatchReader:
        return self._result().batches(max_rows)

    def arrow(self) -> pa.Table:
        return self._result()._consume()

    def df(self) -> Any:
        return _outputs.data_frame(self.arrow())

    fetchdf = df

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._result().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return "<plimsoll.Cursor>" if self._last is None else repr(self._last)

    def _repr_html_(self) -> str | None:
        return None if self._last is None else self._last._repr_html_()

    def setinputsizes(self, sizes: object) -> None:
        """Does nothing, as DB-API allows."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """Does nothing, as DB-API allows."""

    def close(self) -> None:
        if not self._closed:
            self._reset()
        self._closed = True

    def __enter__(self) -> "Cursor":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def _close(handle: int, frames: dict[str, list[pa.Buffer]]) -> None:
    _bridge.close(handle)
    frames.clear()


class Connection:
    """A session on a database. Threads may share it, and then share its settings and transaction."""

    def __init__(self, location: str, autocommit: bool) -> None:
        self._handle = _bridge.new_handle()
        self._lock = threading.Lock()
        self._cursors: dict[int, Cursor] = {}

        # Java reads these in place, so they must outlive the connection even when it is collected.
        self._frames: dict[str, list[pa.Buffer]] = {}
        self._release = weakref.finalize(self, _close, self._handle, self._frames)
        _bridge.request("connect", self._handle, location)
        if not autocommit:
            _bridge.request("manual_commit", self._handle)

    def sql(self, query: str, params: Parameters | None = None) -> Result:
        """Runs a statement, or a script whose last statement takes the parameters."""
        return Result(self, self._handle, query, () if params is None else params)

    def cursor(self) -> Cursor:
        if not self._release.alive:
            raise _errors.closed("The connection is closed")
        return Cursor(self)

    def execute(self, query: str, parameters: Parameters | None = None) -> Cursor:
        """Runs a statement on a new cursor, from which this thread's later fetches on the connection read."""
        return self._new_cursor().execute(query, parameters)

    def executemany(self, query: str, parameters: Iterable[Parameters]) -> Cursor:
        return self._new_cursor().executemany(query, parameters)

    def _new_cursor(self) -> Cursor:
        cursor = self._cursors[threading.get_ident()] = self.cursor()
        return cursor

    def _cursor(self) -> Cursor:
        return self._cursors.get(threading.get_ident()) or self.cursor()

    @property
    def description(self) -> Description | None:
        return self._cursor().description

    def fetchone(self) -> Row | None:
        return self._cursor().fetchone()

    def fetchmany(self, size: int = 1) -> list[Row]:
        return self._cursor().fetchmany(size)

    def fetchall(self) -> list[Row]:
        return self._cursor().fetchall()

    def arrow(self) -> pa.Table:
        return self._cursor().arrow()

    def df(self) -> Any:
        return self._cursor().df()

    fetchdf = df

    def register(self, name: str, frame: Any) -> "Connection":
        """Lets queries read a pandas frame, NumPy arrays or an Arrow stream by name, in place."""
        pieces = _inputs.frame(frame)
        key = name.lower()
        with self._lock:
            # Both stay until Java is known to have let the older one go.
            self._frames[key] = self._frames.get(key, []) + pieces
            _bridge.request("register", self._handle, key, pieces)
            self._frames[key] = pieces
        return self

    def unregister(self, name: str) -> "Connection":
        with self._lock:
            _bridge.request("unregister", self._handle, name.lower())
            self._frames.pop(name.lower(), None)
        return self

    def begin(self) -> None:
        self.sql("BEGIN")

    def commit(self) -> None:
        _bridge.request("end_transaction", self._handle, "COMMIT")

    def rollback(self) -> None:
        _bridge.request("end_transaction", self._handle, "ROLLBACK")

    def interrupt(self) -> None:
        """Cancels this connection's running queries and open results, from any thread."""
        _bridge.request("interrupt", self._handle)

    def close(self) -> None:
        """Cancels what runs, and rolls back an open transaction."""
        self._cursors.clear()
        self._release()

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def connect(database: "str | os.PathLike[str] | None" = None, *, config: Mapping[str, Any] | None = None,
            autocommit: bool = True) -> Connection:
    """Opens the database in a folder, creating it if need be, or without one a temporary database.

    `config` holds settings, such as {"threads": 2}. Without `autocommit`, changes wait for commit().
    """
    location = "" if database is None or database == ":memory:" else os.path.expanduser(database)
    connection = Connection(location, autocommit)
    for name, value in (config or {}).items():
        connection.sql("""SET "{}" = '{}'""".format(name.replace('"', '""'), str(value).replace("'", "''")))
    connection.commit()
    return connection
