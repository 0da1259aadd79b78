"""Draws a race-free program from a seed, in terms that suit both C and Fortran.

Every value stays between 0 and about 100. Integers are kept there by a remainder, and are exact.
Reals are weighted means of such values, so rounding errors do not grow, and nothing cancels.
"""
import math
import random
from dataclasses import dataclass, field

REAL_TYPES = ["double", "double", "double", "float"]
INTEGER_TYPES = ["int", "int", "long", "short", "unsigned char"]
LAYERS = {"L2": 16, "L1": 8, "mab": 16, "pe": 4}
MODULUS = 101


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    dimensions: tuple  # which of the plan's extents it has

    @property
    def is_real(self):
        return self.type in REAL_TYPES


@dataclass(frozen=True)
class Subscript:
    """A counter plus an offset; or, with no counter, a place counted from either end."""
    counter: int | None
    offset: int = 0
    wraps: bool = False


@dataclass(frozen=True)
class Element:
    array: Array
    subscripts: tuple


@dataclass
class Loop:
    """Runs over an extent, less a margin at each end."""
    counter: int
    extent: int
    margins: tuple = (0, 0)
    step: int = 1
    up_to_counter: int | None = None


@dataclass
class Kernel:
    kind: str
    loops: list
    reads: list
    target: Element | None = None  # a reduction has none
    inner: Loop | None = None  # a sequential loop: a product's sum or a sweep
    operator: str = "+"
    style: str = "collapse"
    is_plain_copy: bool = False
    is_conditional: bool = False
    uses_last_result: bool = False
    is_in_function: bool = False
    reflects: bool = False

    @property
    def arrays(self):
        elements = self.reads + [self.target] * bool(self.target)
        return sorted({element.array for element in elements}, key=lambda array: array.name)


@dataclass
class Update:
    """The host fetches some rows, prints one value, and may change the rows and send them back."""
    array: Array
    first: int
    count: int
    changes: bool


@dataclass
class Swap:
    first: Array
    second: Array


@dataclass
class TimeLoop:
    count: int
    steps: list
    is_one_region: bool = False


@dataclass
class Plan:
    seed: int
    extents: list
    arrays: list
    storage: str  # static, rows (a pointer to arrays) or flat
    has_constant_sizes: bool
    data: str  # region, unstructured or none
    lower_bound: int  # in Fortran
    division: dict = field(default_factory=dict)
    shadow: int = 0
    flags: str = ""
    environment: str = ""
    steps: list = field(default_factory=list)


class Planner:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.rank = self.random.choice([1, 2, 2, 2, 3, 3, 4])
        self.widest_halo = 4 if self.rank < 4 else 1  # or one cell's halo can overfill a PE
        storage = self.random.choice(["static", "rows", "flat"])
        self.plan = Plan(seed, self.draw_extents(), self.draw_arrays(), storage,
                         has_constant_sizes=storage == "static" or self.chance(0.3),
                         data=self.random.choice(["region"] * 5 + ["unstructured"] * 4 + ["none"]),
                         lower_bound=self.random.choice([1, 1, 0, -2]))
        self.fields = [array for array in self.plan.arrays if array.name in "abcd"]
        if storage == "static" and self.plan.data != "none":
            self.plan.division = self.draw_division()
            self.plan.shadow = min(self.random.choice([0, 0, 1, 2]), self.widest_halo)
        for _ in range(self.random.randint(1, 3)):
            self.plan.steps += [self.time_loop()] if self.chance(0.7) else self.some_steps()
        self.plan.flags = self.random.choice(["-O2", "-O3 -march=native"])
        # A small cache makes the cpu target tile small arrays.
        self.plan.environment = (f"OMP_NUM_THREADS={self.random.choice([1, 2, 3, 5])} "
                                 "OMP_WAIT_POLICY=passive")
        if self.chance(0.75):
            self.plan.environment += f" ACC2MNCL_CACHE_BYTES={4096 * 4 ** self.random.randrange(3)}"

    def chance(self, probability):
        return self.random.random() < probability

    def draw_extents(self):
        cells = self.random.choice([300, 5000, 30000, 30000, 120000])
        side = cells ** (1 / self.rank)
        extents = [max(3, round(side * self.random.uniform(0.5, 1.5))) for _ in range(self.rank)]
        if self.chance(0.2):
            return [2 ** round(math.log2(extent)) for extent in extents]
        if self.rank > 1 and self.chance(0.15):
            extents[self.random.randrange(self.rank)] = self.random.randint(3, 5)
        return extents

    def draw_arrays(self):
        main = self.random.choice(REAL_TYPES * 2 + INTEGER_TYPES)
        whole = tuple(range(self.rank))
        arrays = [Array(name, main, whole) for name in "abc"[:self.random.randint(2, 3)]]
        if self.chance(0.4):
            arrays.append(Array("d", self.random.choice(REAL_TYPES + INTEGER_TYPES), whole))
        if self.rank > 1 and self.chance(0.3):
            arrays.append(Array("w", main, (self.random.randrange(self.rank),)))
        return arrays

    def draw_division(self):
        """Every layer but the last is left to the compiler or used in full, so blocks fit."""
        division = {}
        for layer, fan_out in LAYERS.items():
            if self.chance(0.25):
                parts = [1] * self.rank
                for _ in range(round(math.log2(fan_out)) - (layer == "pe" and self.chance(0.5))):
                    parts[self.random.randrange(self.rank)] *= 2
                division[layer] = parts
        return division

    def readable_by(self, target):
        """Truncating a real would turn its rounding error into a different integer."""
        return [array for array in self.plan.arrays
                if array != target and (target.is_real or not array.is_real)]

    def pair(self):
        target = self.random.choice(self.fields)
        sources = [array for array in self.readable_by(target) if array in self.fields]
        return (target, self.random.choice(sources)) if sources else tuple(self.fields[:2])

    def element(self, array, offsets=None, wraps=False):
        offsets = offsets or [0] * self.rank
        return Element(array, tuple(Subscript(d, offsets[d], wraps and offsets[d] != 0)
                                    for d in array.dimensions))

    def whole_loops(self):
        return [Loop(d, d) for d in range(self.rank)]

    def kernel(self, kind, loops, reads, target=None, **details):
        style = self.random.choice(["collapse"] * 3 + ["outer", "nested", "kernels"])
        if any(loop.up_to_counter is not None for loop in loops):
            style = "outer"
        return Kernel(kind, loops, reads, target, style=style, is_in_function=self.chance(0.3),
                      **details)

    def draw_offsets(self, radius, is_diagonal):
        moved = range(self.rank) if is_diagonal else [self.random.randrange(self.rank)]
        reach = [min(radius, extent - 1) * (d in moved) for d, extent in enumerate(self.plan.extents)]
        return [self.random.randint(-most, most) for most in reach]

    def stencil(self, target=None, source=None):
        target, source = (target, source) if target else self.pair()
        radius = min(self.random.choice([1, 1, 1, 2, 4]), self.widest_halo)
        wraps, is_diagonal = self.chance(0.2), self.chance(0.4)
        reads = [self.element(source, self.draw_offsets(radius, is_diagonal), wraps)
                 for _ in range(self.random.randint(2, 6))]
        if self.chance(0.4):
            reads.append(self.element(self.random.choice(self.readable_by(target) + [target])))
        loops = self.whole_loops()
        for loop in [] if wraps else loops:
            offsets = [0] + [subscript.offset for read in reads for subscript in read.subscripts
                             if subscript.counter == loop.counter]
            loop.margins = (self.chance(0.1) - min(offsets), self.chance(0.1) + max(offsets))
        if self.chance(0.2):
            self.random.choice(loops).step = self.random.choice([2, 3, -1, -2])
        return [self.kernel("stencil", loops, reads, self.element(target),
                            is_conditional=self.chance(0.15), uses_last_result=self.chance(0.15),
                            reflects=self.plan.shadow > 0 and self.chance(0.5))]

    def stencil_and_copy_back(self):
        first, second = self.random.sample(self.fields[:2], 2)
        [stencil] = self.stencil(first, second)
        copy = self.kernel("copy back", stencil.loops if self.chance(0.8) else self.whole_loops(),
                           [self.element(first)], self.element(second), is_plain_copy=True)
        return [stencil] + (self.boundary() if self.chance(0.3) else []) + [copy]

    def alternating_stencils(self):
        first, second = self.fields[:2]
        if self.plan.storage != "static" and self.chance(0.6):
            return self.stencil(first, second) + [Swap(first, second)]
        return self.stencil(first, second) + self.stencil(second, first)

    def pointwise(self):
        target, source = self.pair()
        loops = self.whole_loops()
        if self.rank > 1 and self.plan.extents[0] <= self.plan.extents[1] and self.chance(0.4):
            loops[1].up_to_counter = 0
        return [self.kernel("pointwise", loops, [self.element(target), self.element(source)],
                            self.element(target), is_conditional=self.chance(0.3))]

    def boundary(self):
        if self.rank == 1:
            return self.pointwise()
        array, fixed = self.random.choice(self.fields), self.random.randrange(self.rank)
        to, origin = self.random.choice([(0, 1), (-1, -2), (0, -2), (-1, 1)])

        def row(place):
            return Element(array, tuple(Subscript(None, place) if d == fixed else Subscript(d)
                                        for d in range(self.rank)))
        loops = [loop for loop in self.whole_loops() if loop.counter != fixed]
        return [self.kernel("boundary", loops, [row(origin)], row(to),
                            is_plain_copy=self.chance(0.5))]

    def reduction(self):
        loops = self.whole_loops()
        for loop in loops:
            loop.margins = (self.random.randint(0, 1), self.random.randint(0, 1))
        return [self.kernel("reduction", loops, [self.element(self.random.choice(self.fields))],
                            operator=self.random.choice(["+", "+", "max", "min"]))]

    def update(self):
        if self.plan.data == "none":
            return self.reduction()
        first = self.random.randrange(self.plan.extents[0])
        count = self.random.randint(1, self.plan.extents[0] - first)
        return [Update(self.random.choice(self.fields), first, count, self.chance(0.6))]

    def shorter_of_two(self):
        return min(0, 1, key=lambda d: self.plan.extents[d])

    def product(self):
        if self.rank != 2 or min(self.plan.extents) > 200:
            return self.stencil()
        target, left = self.pair()
        right = self.random.choice([a for a in self.readable_by(target) if a in self.fields])
        loops, shorter = self.whole_loops(), self.shorter_of_two()
        form = self.random.choice(["plain", "plain", "transposed", "accumulation", "vector"])
        across = (Subscript(2), Subscript(1))
        if form == "transposed":
            loops[1].extent, across = shorter, across[::-1]
        reads = [Element(left, (Subscript(0), Subscript(2))), Element(right, across)]
        if form == "vector":
            first = Subscript(None, 0)
            reads[1] = Element(right, (first, Subscript(2)))
            return [self.kernel("product", loops[:1], reads, Element(target, (Subscript(0), first)),
                                inner=Loop(2, 1))]
        kind = "accumulation" if form == "accumulation" and target.is_real else "product"
        return [self.kernel(kind, loops if kind == "product" else loops[:1], reads,
                            self.element(target), inner=Loop(2, shorter))]

    def stencil_and_rotation(self):
        """Three time levels, as in a wave: old = now; now = next."""
        same = [array for array in self.fields if array.name != "d"]
        if len(same) < 3:
            return self.stencil_and_copy_back()
        old, now, following = same
        [stencil] = self.stencil(following, now)
        stencil.reads.append(self.element(old))
        return [stencil, self.kernel("rotation", stencil.loops,
                                     [self.element(now), self.element(following)], self.element(old))]

    def transpose(self):
        if self.rank == 1:
            return self.stencil()
        target, source = self.pair()
        loops = self.whole_loops()
        loops[0].extent = loops[1].extent = self.shorter_of_two()
        order = [1, 0, *range(2, self.rank)]
        return [self.kernel("transpose", loops, [Element(source, tuple(map(Subscript, order)))],
                            self.element(target))]

    def sweep(self):
        if self.rank == 1:
            return self.stencil()
        array, along = self.random.choice(self.fields), self.random.randrange(self.rank)
        loops = self.whole_loops()
        inner = loops.pop(along)
        inner.margins = (1, 0)
        before = self.element(array, [-(d == along) for d in range(self.rank)])
        return [self.kernel("sweep", loops, [before, self.element(array)], self.element(array),
                            inner=inner)]

    def some_steps(self):
        weights = {self.stencil: 4, self.stencil_and_copy_back: 5, self.alternating_stencils: 5,
                   self.pointwise: 2, self.boundary: 2, self.reduction: 2, self.update: 1.5,
                   self.stencil_and_rotation: 2, self.product: 2.5,
                   self.transpose: 0.7, self.sweep: 0.7}
        makers = self.random.choices(list(weights), weights.values(), k=self.random.randint(1, 2))
        return [step for make in makers for step in make()]

    def time_loop(self):
        steps = self.some_steps()
        is_long = self.chance(0.35) and not any(getattr(step, "inner", None) for step in steps)
        can_be_one_region = all(isinstance(step, Kernel) and step.target for step in steps)
        return TimeLoop(self.random.randint(12, 50) if is_long else self.random.randint(1, 5), steps,
                        is_one_region=can_be_one_region and self.chance(0.3))
