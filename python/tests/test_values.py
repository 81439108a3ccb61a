"""Values keep their bits on the way in and out."""
import datetime as dt
import decimal
import fractions
import math
import struct
import unittest
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa

import plimsoll

BITS = np.array([0x8000000000000000, 0, 0x7FF8000000000123, 0xFFF0000000000001, 1, 0x7FF0000000000000], np.uint64)
FLOATS = BITS.view(np.float64)
UTC = dt.timezone.utc


class ValuesTest(unittest.TestCase):
    def setUp(self):
        self.con = plimsoll.connect()
        self.addCleanup(self.con.close)

    def one(self, query, *parameters):
        return self.con.execute(query, parameters).fetchone()[0]

    def test_floats_keep_their_bits_from_every_source_to_every_form(self):
        records = np.zeros(len(FLOATS), [("pad", "i1"), ("x", ">f8")])
        records["x"] = FLOATS
        for source in pd.DataFrame({"x": FLOATS}), {"x": FLOATS}, records, pa.table({"x": FLOATS}):
            self.con.register("v", source).execute("CREATE OR REPLACE TABLE t AS SELECT x FROM v")
            for name in "v", "t":
                result = self.con.sql(f"SELECT x FROM {name}")
                self.assertEqual(BITS.tobytes(), result.arrow()["x"].to_numpy().tobytes())
                self.assertEqual(BITS.tobytes(), result.df()["x"].to_numpy().tobytes())
                self.assertEqual(BITS.tobytes(), b"".join(struct.pack("d", x) for x, in result.fetchall()))

    def test_tuples_hold_what_pyarrow_reads_wherever_a_fetch_starts(self):
        kinds = "TINYINT UTINYINT SMALLINT USMALLINT INTEGER UINTEGER BIGINT FLOAT DOUBLE BOOLEAN VARCHAR".split()
        columns = [f"(n % 100)::{kind}" for kind in kinds] + [
            "18446744073709551615::UBIGINT - n::UBIGINT", "repeat('é', n % 3)", "[n, NULL, -n]", "{'b': n > 20}",
            "(n - 30)::DECIMAL(38, 9) * 10000000000000000001", "TIMESTAMP '1969-12-31' + to_hours(n)"]
        nullable = [f"CASE WHEN n % 5 <> 2 THEN {column} END" for column in columns]
        query = f"SELECT {', '.join(columns + nullable)} FROM range(70) r(n)"
        expected = list(zip(*(column.to_pylist() for column in self.con.sql(query).arrow().columns)))
        cursor = self.con.execute(query)
        rows = []
        for size in range(11):
            rows += [cursor.fetchone(), *cursor.fetchmany(size)]
        self.assertEqual(expected, rows + cursor.fetchall())

    def test_nan_stays_apart_from_null(self):
        frame = self.con.sql("FROM (VALUES ('NaN'::DOUBLE), (NULL), (-0.0::DOUBLE)) t(x)").df()
        self.con.register("back", frame)
        self.con.register("objects", pd.DataFrame({"x": pd.Series([math.nan, None, -0.0], dtype=object)}))
        for name in "back", "objects":
            self.assertEqual([("nan",), (None,), ("-0.0",)],
                             self.con.sql(f"SELECT lower(x::VARCHAR) FROM {name}").fetchall())

    def test_pandas_marks_missing_text_with_nan(self):
        self.con.register("v", pd.DataFrame({
            "s": pd.Series(["a", math.nan], dtype=object), "c": pd.Categorical(["b", None]),
            "n": pd.array([2**62 + 1, None], "Int64")}).set_index(pd.to_datetime(["2024-01-01", None]).rename("day")))
        self.assertEqual([("a", "b", 2**62 + 1, dt.datetime(2024, 1, 1)), (None,) * 4],
                         self.con.sql("FROM v").fetchall())

    def test_less_common_columns_of_pandas(self):
        day = dt.date(2020, 1, 1)
        for column, expected in (
                (pd.Series([day, pd.NaT]), [day, None]),
                (pd.Series([1.5, pd.NA, math.nan], dtype=object), [1.5, None, math.nan]),
                (pd.PeriodIndex(["2020-01", None], freq="M"), [dt.datetime(2020, 1, 1), None]),
                (pd.arrays.SparseArray([1.5, math.nan]), [1.5, math.nan]),
                (pd.Series([2**70, 1]), [2**70, 1]),
                (pd.Series([uuid.UUID(int=5), None]), [uuid.UUID(int=5), None])):
            with self.subTest(expected):
                self.con.register("v", pd.DataFrame({"x": column}))
                self.assertEqual(repr(expected), repr([x for x, in self.con.sql("FROM v")]))

    def test_numpy_times_and_series_as_values(self):
        self.con.register("v", {"x": np.array(["2020-01-01T10:10"], "M8[m]")})
        self.assertEqual(dt.datetime(2020, 1, 1, 10, 10), self.one("FROM v"))
        self.assertEqual(dt.date(2020, 1, 1), self.one("SELECT ?", np.datetime64("2020-01-01")))
        self.assertEqual([1, 2], self.one("SELECT ?", pd.Series([1, 2])))
        self.assertEqual([[1, 0], [0, 1]], self.one("SELECT ?", np.eye(2)))

    def test_times_that_pandas_lacks(self):
        frame = self.con.sql("SELECT 'infinity'::TIMESTAMP, '-infinity'::TIMESTAMP_NS, INTERVAL 200000 DAY").df()
        self.assertEqual([dt.datetime.max, dt.datetime.min, dt.timedelta(200000)], frame.values[0].tolist())
        frame = self.con.sql("SELECT unnest([INTERVAL 1 DAY, NULL]) AS x").df()
        self.assertEqual([pd.Timedelta(days=1), pd.NaT], frame.x.tolist())

    def test_what_would_be_lost_is_refused(self):
        for column in [{}, {}], "text":
            with self.assertRaisesRegex(plimsoll.DataError, "'x'"):
                self.con.register("v", {"x": column})
        with self.assertRaisesRegex(plimsoll.DataError, "zone"):
            self.one("SELECT ?", dt.time(1, tzinfo=UTC))

    def test_uuids_keep_their_type(self):
        key = uuid.UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
        result = self.con.sql(f"SELECT '{key}'::UUID AS u, [u, NULL] AS l")
        self.assertEqual([(key, [key, None])], result.fetchall())
        self.assertEqual([key], result.df().u.tolist())
        self.assertEqual([key.bytes], result.arrow()["u"].chunk(0).storage.to_pylist())
        for value in key, uuid.UUID(int=0):
            self.assertEqual((value, str(value)), self.con.execute("SELECT $1, $1::VARCHAR", [value]).fetchone())

    def test_what_python_lacks_is_still_shown(self):
        result = self.con.sql("SELECT DATE '12345-02-28', [TIMESTAMP '0044-03-15 (BC) 12:00:00'], to_days(2000000000)")
        self.assertRegex(repr(result), r"12345-02-28 +\['0044-03-15 \(BC\) 12:00:00'] .*days=2000000000")
        self.assertRaises(plimsoll.DataError, result.fetchall)

    def test_parameters_by_name(self):
        self.con.execute("CREATE TABLE t (a INT, b VARCHAR)")
        self.con.executemany("INSERT INTO t VALUES ($a, $B)", [{"a": 1, "b": "x"}, {"b": "y", "a": 2, "spare": 0}])
        rows = self.con.execute("SELECT a + $n, b FROM t WHERE a <= $last + $n ORDER BY a", {"last": -8, "n": 10})
        self.assertEqual([[11, "x"], [12, "y"]], rows.fetchdf().values.tolist())
        for query, error in ("SELECT $m", r"no value for the parameter \$m"), ("SELECT $n, ?", "or none"), (
                "SELECT ?", "1 parameters"):
            with self.assertRaisesRegex(plimsoll.Error, error):
                self.con.sql(query, {"n": 1})

    def test_a_sum_is_exact(self):
        x = np.random.default_rng(1).standard_normal(20_000) * 10.0 ** (np.arange(20_000) % 30)
        self.con.register("v", {"x": x})
        self.assertEqual(float(sum(map(fractions.Fraction, x))).hex(), self.one("SELECT sum(x) FROM v").hex())

    def test_sums_of_integers_are_numbers(self):
        frame = self.con.sql("SELECT sum(range) AS s, 1.25 AS d, sum(9223372036854775807) AS big FROM range(4)").df()
        self.assertEqual(("int64", "float64"), (frame.s.dtype, frame.d.dtype))
        self.assertEqual([7.5], (frame.s * frame.d).tolist())
        self.assertEqual([4 * (2**63 - 1)], frame.big.tolist())
        self.assertIs(int, type(self.one("SELECT sum(range) FROM range(4)")))
        long = "0.12345678901234567891"
        self.assertEqual(decimal.Decimal(long), self.con.sql(f"SELECT '{long}'::DECIMAL(38, 20) AS d").df().d[0])

    def test_a_frame_can_be_changed(self):
        frame = self.con.sql("SELECT 1 AS a, 2::DOUBLE AS a").df()
        frame.iloc[0, 1] = 5.0
        self.assertEqual((["a", "a"], [[1, 5.0]]), (list(frame.columns), frame.values.tolist()))

    def test_parameters_come_back_as_they_went(self):
        for value in (None, True, -2**63, 2**70, 0.1, "it's \0 \U0001F600", b"\xff", decimal.Decimal("1.50"),
                      dt.date(1, 1, 1), dt.time(1, 2, 3, 4), dt.datetime(1969, 12, 31, 23, 59, 59, 1),
                      dt.datetime(2024, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=2))), dt.timedelta(-1, 2, 3),
                      [1.5, None], [[dt.date(2024, 2, 29)], None, []], {"a": 1, "b": ["x"]}):
            with self.subTest(value):
                self.assertEqual(value, self.one("SELECT ?", value))
        self.assertEqual([0.5, 2.0], self.one("SELECT ?", np.array([0.5, 2], np.float32)))
        self.assertEqual(3, self.one("SELECT $1 + $1 - $2", np.int8(2), 1))
        self.assertEqual("2024-01-01 00:00:00.000000001",
                         self.one("SELECT ?::VARCHAR", pd.Timestamp("2024-01-01 00:00:00.000000001")))

    def test_values_that_python_lacks(self):
        self.assertEqual(dt.date.max, self.one("SELECT 'infinity'::DATE"))
        self.assertEqual([dt.datetime.min], self.one("SELECT ['-infinity'::TIMESTAMP]"))
        self.assertEqual((1, 2, 0), self.one("SELECT INTERVAL '1 month 2 days'"))
        self.assertEqual({1: "a"}, self.one("SELECT map([1], ['a'])"))
        with self.assertRaisesRegex(plimsoll.DataError, "9999"):
            self.one("SELECT DATE '9999-12-31' + 1")

    def test_slices_chunks_and_dictionaries(self):
        chunks = [pa.array(words).dictionary_encode() for words in (["a", None, "b"], ["c", "a", "d"])]
        table = pa.table({"s": pa.chunked_array(chunks), "b": [True, None, False] * 2,
                          "l": [[i] * i for i in range(6)]})[1:5]
        self.con.register("v", table.to_reader())
        self.assertEqual([tuple(row.values()) for row in table.to_pylist()], self.con.sql("FROM v").fetchall())

    def test_a_matrix_is_columns_or_one_column_of_vectors(self):
        matrix = np.arange(6, dtype=np.float32).reshape(2, 3)
        self.con.register("m", matrix).register("v", {"e": matrix})
        self.assertEqual([(2.0,), (5.0,)], self.con.sql("SELECT column2 FROM m").fetchall())
        self.assertEqual([([0, 1, 2],), ([3, 4, 5],)], self.con.sql("FROM v").fetchall())

    def test_bad_input_names_its_place(self):
        with self.assertRaisesRegex(plimsoll.DataError, "'z'"):
            self.con.register("v", {"z": np.array([1j])})
        with self.assertRaisesRegex(plimsoll.DataError, "'b' has 2"):
            self.con.register("v", {"a": [1], "b": [1, 2]})
        with self.assertRaisesRegex(plimsoll.DataError, "object"):
            self.one("SELECT ?", object())

    def test_text_stays_text_on_a_page_and_a_terminal(self):
        result = self.con.sql('SELECT ? AS "<b>", NULL AS n FROM range(30)', ["<script>\x1b[2J"])
        page = result._repr_html_()
        self.assertIn("<th>&lt;b&gt;</th>", page)
        self.assertIn(r"<td>&lt;script&gt;\x1b[2J</td><td><i>NULL</i></td>", page)
        self.assertNotIn("\x1b", repr(result))
        self.assertIn("first 20 rows", repr(result))
        self.assertEqual(30, len(result.fetchall()))
