"""The seed of the benchmarks' data. Change it with BENCHMARK_SEED, to time data that nothing was tuned to."""

import os

SEED = int(os.environ.get("BENCHMARK_SEED", "0"))
