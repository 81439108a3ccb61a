"""Times FAISS's flat index on the vectors of VectorSearches, given as a .npy file of float32."""
import statistics
import sys
import time

import faiss
import numpy

QUERIES = 200

vectors = numpy.load(sys.argv[1])
faiss.omp_set_num_threads(2)
index = faiss.IndexFlatL2(vectors.shape[1])
index.add(vectors[QUERIES:])
times = []
cpu = time.process_time()
for query in vectors[:30]:
    start = time.perf_counter()
    index.search(query[None], 10)
    times.append(time.perf_counter() - start)
cpu = 1000 * (time.process_time() - cpu) / len(times)
print(f"FAISS {faiss.__version__} flat: {1000 * statistics.median(times):.2f} ms, {cpu:.2f} of CPU")
