"""What a statement gave."""
import collections
import itertools
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from . import _bridge, _display, _errors, _inputs, _outputs

Row = tuple[Any, ...]
Description = list[tuple[str, str, None, None, None, None, None]]

_SHOWN_ROWS = 20

# So that fetchone() converts few rows that nobody asks for.
_CONVERTED_ROWS = 2048


def _rows(batch: pa.RecordBatch, shown: bool = False) -> list[Row]:
    return list(zip(*(_outputs.values(column, shown) for column in batch.columns)))


class Result:
    """Rows that are computed as they are read.

    fetchall(), df() and arrow() keep the remaining rows, so they can be asked for again.
    The other ways to read consume them.
    """

    def __init__(self, connection: object, handle: int, query: str, parameters: _inputs.Parameters) -> None:
        self.description: Description | None = None
        self.rowcount = -1
        self._connection = connection  # A result keeps its connection from being collected.
        self._handle = _bridge.new_handle()
        self._release = weakref.finalize(self, _bridge.close, self._handle)
        self._lock = threading.RLock()
        self._schema: pa.Schema | None = None
        self._batches: collections.deque[pa.RecordBatch] = collections.deque()
        self._converted: collections.deque[Row] = collections.deque()
        self._handed_out = 0  # Rows that fetchone() gave, and that the first batch still has.
        self._has_more = True
        self._failure: _errors.Error | None = None
        self._request("execute", handle, query, _inputs.parameters(parameters))

    def _request(self, verb: str, handle: int, query: str = "", parameters: Sequence[pa.Buffer] = ()) -> None:
        try:
            notices = self._accept(_bridge.request(verb, handle, query, parameters, self._handle), verb == "execute")
        except BaseException as failure:
            # Rows may have been lost, so the rest must not pass for the whole.
            self._failure = failure if isinstance(failure, _errors.Error) else _errors.from_engine(
                "query.cancelled", "57014", "The query was cancelled")
            self._release()
            raise
        if not self._has_more:
            self._release.detach()
        for notice in notices:
            warnings.warn(notice, _errors.Warning, stacklevel=5)

    def _accept(self, reply: pa.Buffer, is_first: bool) -> list[str]:
        end = reply.size - 4 - int.from_bytes(reply[-4:], "little")
        more, changed, *texts = str(reply[end:-4], "utf-8").split("\0")
        for message in pa.ipc.MessageReader.open_stream(reply[:end]):
            if is_first and self._schema is None:
                self._schema = pa.ipc.read_schema(message)
                self.description = [
                    (name, texts.pop(0), None, None, None, None, None) for name in self._schema.names]
            else:
                self._batches.append(pa.ipc.read_record_batch(message, self._schema))
        self._has_more, self.rowcount = bool(more), int(changed)
        return texts

    def _fill(self, rows: float) -> None:
        """Reads ahead until this many rows wait, or all that there are."""
        if self._failure is not None:
            raise self._failure
        if self._schema is None:
            raise _errors.from_engine("sql.invalid", "42000", "The statement gave no rows to fetch")
        if self._handed_out:
            rest = self._batches.popleft()[self._handed_out:]
            self._handed_out = 0
            if rest.num_rows:
                self._batches.appendleft(rest)
        waiting = sum(batch.num_rows for batch in itertools.islice(self._batches, _SHOWN_ROWS + 1))
        while self._has_more and waiting < rows:
            count = len(self._batches)
            self._request("next", self._handle)
            waiting += self._batches[-1].num_rows if len(self._batches) > count else 0

    def _take(self, limit: int) -> "pa.RecordBatch | None":
        with self._lock:
            self._fill(1)
            if not self._batches:
                return None
            batch = self._batches.popleft()
            if batch.num_rows > limit:
                self._batches.appendleft(batch[limit:])
            for _ in range(min(limit, len(self._converted))):
                self._converted.popleft()
            return batch[:limit]

    @property
    def columns(self) -> list[str]:
        return [column[0] for column in self.description or []]

    def fetchone(self) -> Row | None:
        with self._lock:
            if not self._converted or self._failure is not None:
                self._fill(1)
                if not self._batches:
                    return None
                self._converted.extend(_rows(self._batches[0][:_CONVERTED_ROWS]))
            self._handed_out += 1
            return self._converted.popleft()

    def fetchmany(self, size: int = 1) -> list[Row]:
        rows: list[Row] = []
        while len(rows) < size and (batch := self._take(size - len(rows))) is not None:
            rows += _rows(batch)
        return rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self.fetchone, None)

    def arrow(self) -> pa.Table:
        with self._lock:
            self._fill(float("inf"))
            return pa.Table.from_batches(self._batches, self._schema)

    def _consume(self) -> pa.Table:
        with self._lock:
            table = self.arrow()
            self._batches.clear()
            self._converted.clear()
            return table

    def fetchall(self) -> list[Row]:
        return [row for batch in self.arrow().to_batches() for row in _rows(batch)]

    def df(self) -> Any:
        """Returns a pandas DataFrame."""
        return _outputs.data_frame(self.arrow())

    fetchdf = df

    def batches(self, max_rows: int = 1_000_000) -> pa.RecordBatchReader:
        """Streams the rows, holding about one batch at a time."""
        if max_rows < 1:
            raise ValueError("A batch needs at least one row")
        with self._lock:
            self._fill(0)
        return pa.RecordBatchReader.from_batches(self._schema, self._stream(max_rows))

    def _stream(self, max_rows: int) -> Iterator[pa.RecordBatch]:
        while (batch := self._take(max_rows)) is not None:
            yield batch

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.batches().__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        """Stops the query, and drops its rows."""
        self._failure = _errors.closed("The result is closed")
        self._release()
        with self._lock:
            self._batches.clear()

    def _first_rows(self) -> tuple[list[str], list[Row], bool]:
        with self._lock:
            self._fill(_SHOWN_ROWS + 1)
            table = pa.Table.from_batches(self._batches, self._schema)
        rows = [row for batch in table[:_SHOWN_ROWS].to_batches() for row in _rows(batch, shown=True)]
        return self.columns, rows, table.num_rows > _SHOWN_ROWS

    def __repr__(self) -> str:
        if self._failure is not None:
            return f"<plimsoll.Result: {self._failure}>"
        if self._schema is None:
            return "OK" if self.rowcount < 0 else f"OK, rows changed: {self.rowcount}"
        return _display.as_text(*self._first_rows())

    def _repr_html_(self) -> str | None:
        return None if self._schema is None or self._failure else _display.as_html(*self._first_rows())
