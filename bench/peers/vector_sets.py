"""Writes the sets of VectorSearches to a folder, each as an Arrow file and as a .npy file.

It needs NumPy, SciPy, pyarrow, and Debian's dataset-fashion-mnist and ferret-datasets.
"""
import gzip
import sys

import numpy
import pyarrow
import scipy.io

RANDOM = numpy.random.default_rng(1)


def fashion():
    name = "/usr/share/datasets/fashion-mnist/{}-images-idx3-ubyte.gz"
    images = b"".join(gzip.open(name.format(part)).read()[16:] for part in ("t10k", "train"))
    return numpy.frombuffer(images, numpy.uint8).reshape(-1, 784)


def relief():
    """The shapes of the Earth's surface: tiles of ETOPO5 without their mean, of length 1."""
    with scipy.io.netcdf_file("/usr/share/ferret-vis/data/etopo5.cdf", mmap=False) as file:
        heights = file.variables["ROSE"][:].astype(float)
    tiles = numpy.lib.stride_tricks.sliding_window_view(heights, (16, 16))[::8, ::8]
    tiles = tiles.reshape(-1, 256)
    tiles = tiles - tiles.mean(axis=1, keepdims=True)
    lengths = numpy.linalg.norm(tiles, axis=1)
    return RANDOM.permutation(tiles[lengths > 0] / lengths[lengths > 0, None])


def generated():
    """2,000 overlapping clusters in 24 dimensions, mapped into 128 with noise."""
    count = 1_000_200
    centres = RANDOM.standard_normal((2000, 24), numpy.float32)
    points = centres[RANDOM.integers(2000, size=count)]
    points += 0.6 * RANDOM.standard_normal((count, 24), numpy.float32)
    mapped = points @ RANDOM.standard_normal((24, 128), numpy.float32)
    return mapped + 0.5 * RANDOM.standard_normal((count, 128), numpy.float32)


for make in (fashion, relief, generated):
    vectors = make().astype(numpy.float32)
    path = f"{sys.argv[1]}/{make.__name__}"
    numpy.save(path, vectors)
    lists = pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    table = pyarrow.table({"id": numpy.arange(len(vectors), dtype=numpy.int32), "v": lists})
    with pyarrow.ipc.new_file(path + ".arrow", table.schema) as out:
        out.write_table(table, max_chunksize=10_000)
    print(make.__name__, vectors.shape)
