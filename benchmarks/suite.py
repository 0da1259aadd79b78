"""The benchmark programs, their sizes, and what a step of each must move and compute."""
from typing import Callable, NamedTuple


class Benchmark(NamedTuple):
    name: str
    kind: str
    small: tuple  # the size and the steps
    large: tuple
    is_single: bool  # in single precision
    traffic: Callable  # bytes a step, if each kernel makes one pass over memory
    flops: Callable

    @property
    def tolerance(self):
        return 1e-3 if self.is_single else 1e-7

    def least_seconds(self, size, steps, bandwidth, flops):
        """What memory and what arithmetic would each allow."""
        return (steps * self.traffic(size) / bandwidth,
                steps * self.flops(size) / (2 * flops if self.is_single else flops))


def per_cell(amount, rank):
    return lambda size: amount * size**rank


# An array that a kernel stores counts twice, since a cache loads a line before it stores to it.
BENCHMARKS = [
    Benchmark("jacobi2d", "stencil", (200, 10000), (4096, 100), False, per_cell(48, 2), per_cell(5, 2)),
    Benchmark("heat2d", "stencil", (100, 60000), (6000, 200), True, per_cell(12, 2), per_cell(11, 2)),
    Benchmark("jacobi3d", "stencil", (40, 5000), (256, 100), False, per_cell(48, 3), per_cell(8, 3)),
    Benchmark("heat3d", "stencil", (48, 5000), (352, 150), True, per_cell(12, 3), per_cell(8, 3)),
    Benchmark("laplace", "stencil", (200, 10000), (4096, 100), False, per_cell(48, 2), per_cell(7, 2)),
    Benchmark("himeno", "stencil", (33, 2000), (129, 200), True, per_cell(144, 3), per_cell(68, 3)),
    Benchmark("wave", "stencil", (48, 2000), (288, 100), True, per_cell(20, 3), per_cell(33, 3)),
    Benchmark("fdtd", "stencil", (160, 10000), (3000, 100), False, per_cell(80, 2), per_cell(11, 2)),
    Benchmark("lbm", "stencil", (100, 5000), (2000, 100), True, per_cell(108, 2), per_cell(130, 2)),
    Benchmark("gemm", "product", (100, 1000), (1200, 2), False, per_cell(32, 2), per_cell(2, 3)),
    Benchmark("nbody", "other", (256, 2000), (16384, 4), True, per_cell(60, 1), per_cell(19, 2)),
    Benchmark("cg", "other", (64, 10000), (1600, 100), False, per_cell(184, 2), per_cell(23, 2)),
]
