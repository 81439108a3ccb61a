"""Times queries through the Python package, for dev.plimsoll.bench.Interfaces.

The arguments are a database, the threads, the seconds to warm up, the timed rounds, a file for the results, and the
queries. Each query gets a line: the milliseconds of its first run, and the median of its warm ones.
"""
import itertools
import statistics
import sys
import time

import plimsoll

database, threads, seconds, rounds, results, *queries = sys.argv[1:]
connection = plimsoll.connect(database, config={"threads": int(threads)})


def millis(query: str) -> float:
    start = time.perf_counter()
    connection.execute(query).fetchall()
    return 1000 * (time.perf_counter() - start)


first = [millis(query) for query in queries]
end = time.monotonic() + int(seconds)
for query in itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(queries)):
    millis(query)
warm = zip(*([millis(query) for query in queries] for _ in range(int(rounds))))
with open(results, "w") as out:
    for cold, runs in zip(first, warm):
        print(cold, statistics.median(runs), file=out)
