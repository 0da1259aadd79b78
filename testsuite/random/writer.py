"""Writes a plan as a program. A subclass gives each language's spelling."""
from contextlib import contextmanager

from plan import MODULUS, Element, Kernel, Loop, Subscript, Swap, TimeLoop, Update

COUNTERS = "ijkl"


def plus(text, number):
    return f"{text} {'-+'[number > 0]} {abs(number)}" if number else text


class Writer:
    lower_bound = 0

    def __init__(self, plan):
        self.plan = plan
        self.lines, self.depth = [], 1
        self.functions = []

    def line(self, text):
        self.lines.append("  " * self.depth + text)

    @contextmanager
    def block(self, opening, closing):
        self.line(opening)
        self.depth += 1
        yield
        self.depth -= 1
        self.line(closing)

    def index(self, counter):
        """The counter's distance from the array's start."""
        return plus(COUNTERS[counter], -self.lower_bound)

    def subscript(self, subscript, dimension):
        extent = f"n{dimension}"
        if subscript.counter is None:
            place = subscript.offset + self.lower_bound
            return plus(extent, place) if subscript.offset < 0 else str(place)
        if not subscript.wraps:
            return plus(COUNTERS[subscript.counter], subscript.offset)
        moved = plus(COUNTERS[subscript.counter], subscript.offset - self.lower_bound)
        moved += f" + {extent}" * (subscript.offset < 0)
        return plus(self.remainder(moved, extent), self.lower_bound)

    def element(self, element):
        pairs = zip(element.subscripts, element.array.dimensions)
        return self.spell_element(element.array, [self.subscript(*pair) for pair in pairs])

    def loop(self, loop):
        first = str(loop.margins[0] + self.lower_bound)
        end = (f"n{loop.extent}", self.lower_bound - loop.margins[1])
        if loop.up_to_counter is not None:
            end = (COUNTERS[loop.up_to_counter], 1)
        return self.counted(COUNTERS[loop.counter], first, end, loop.step)

    @contextmanager
    def nest(self, loops, inner_directive=None):
        if not loops:
            yield
            return
        with self.loop(loops[0]):
            if inner_directive and len(loops) == 2:
                self.directive(inner_directive)
            with self.nest(loops[1:], inner_directive):
                yield

    def pattern(self, counters, factor, modulus):
        terms = [f"{factor + 2 * counter} * ({self.index(counter)})" for counter in counters]
        return self.remainder(" + ".join(terms), modulus)

    def value(self, kernel):
        array = kernel.target.array
        terms = [self.element(read) for read in kernel.reads]
        if kernel.is_plain_copy:
            return terms[0]
        source = self.pattern([loop.counter for loop in kernel.loops], 1, 5)
        if not array.is_real:
            terms = [f"{number} * {term}" for number, term in enumerate(terms, 1)]
            return self.remainder(" + ".join(terms + [source]), MODULUS)
        terms += ["result"] * kernel.uses_last_result
        shares = len(terms) * (len(terms) + 1) / 2 / 0.95
        terms = [f"{self.real(number / shares, array)} * {term}"
                 for number, term in enumerate(terms, 1)]
        return " + ".join(terms + [f"{self.real(1, array)} * ({source})"])

    def product(self, kernel):
        array = kernel.target.array
        total = "real_total" if array.is_real else "total"
        self.start_total(total, array)
        with self.loop(kernel.inner):
            left, right = map(self.element, kernel.reads)
            self.assign(total, f"{total} + 1 * {left} * {right}")
        self.assign(self.element(kernel.target),
                    f"1 + {total} / (256 * n{kernel.inner.extent})" if array.is_real
                    else self.remainder(total, MODULUS))

    def accumulation(self, kernel):
        """A product in the order i, k, j, which adds to its target."""
        target, (left, right) = self.element(kernel.target), map(self.element, kernel.reads)
        scale = self.real(0.01, kernel.target.array)
        weight = self.real(1 / (256 * self.plan.extents[kernel.inner.extent]), kernel.target.array)
        with self.loop(Loop(1, 1)):
            self.assign(target, f"{scale} * {target} + 1")
        with self.loop(kernel.inner), self.loop(Loop(1, 1)):
            self.assign(target, f"{target} + {weight} * {left} * {right}")

    def body(self, kernel):
        if kernel.kind == "product":
            self.product(kernel)
        elif kernel.kind == "rotation":
            self.assign(self.element(kernel.target), self.element(kernel.reads[0]))
            self.assign(self.element(kernel.reads[0]), self.element(kernel.reads[1]))
        elif kernel.kind == "accumulation":
            self.accumulation(kernel)
        elif kernel.kind == "reduction":
            self.reduce(kernel.operator, self.element(kernel.reads[0]))
        elif kernel.is_conditional:
            with self.when(f"{self.pattern([loop.counter for loop in kernel.loops], 1, 3)} > 0"):
                self.assign(self.element(kernel.target), self.value(kernel))
        else:
            with self.nest([kernel.inner] if kernel.inner else []):
                self.assign(self.element(kernel.target), self.value(kernel))

    def loop_nest(self, kernel, construct, data_clause=""):
        clauses = f" reduction({kernel.operator}:result)" if kernel.kind == "reduction" else ""
        inner = f"loop vector{clauses}" if kernel.style == "nested" else None
        if kernel.style == "collapse":
            clauses += f" collapse({len(kernel.loops)})"
        self.directive(f"{construct}{clauses}{self.private_clause(kernel)}{data_clause}")
        with self.nest(kernel.loops, inner and inner + self.private_clause(kernel)):
            self.body(kernel)

    def data_clause(self, arrays):
        return f" {'copy' if self.plan.data == 'none' else 'present'}({self.sections(arrays)})"

    def compute_construct(self, kernel):
        construct = "kernels loop independent" if kernel.style == "kernels" else "parallel loop gang"
        self.loop_nest(kernel, construct, self.data_clause(kernel.arrays))

    def reflect(self, kernel):
        if kernel.reflects:
            self.directive(f"reflect({kernel.target.array.name})")

    def kernel(self, kernel):
        self.comment(kernel.kind)
        if kernel.kind == "reduction":
            self.assign("result", 1000 if kernel.operator == "min" else 0)
        if kernel.is_in_function:
            self.call_new_function(kernel, f"kernel{len(self.functions)}")
        else:
            self.compute_construct(kernel)
        self.reflect(kernel)
        if kernel.kind == "reduction":
            self.print_value("result", is_real=True)
            if kernel.operator == "+":
                cells = " * ".join(f"n{loop.extent}" for loop in kernel.loops)
                self.assign("result", f"result / ({cells})")

    @contextmanager
    def function(self):
        outer = self.lines, self.depth
        self.lines, self.depth = [], self.FUNCTION_DEPTH
        yield
        self.functions.append("\n".join(self.lines))
        self.lines, self.depth = outer

    def update(self, update):
        array, rows = update.array, self.rows(update.array, update.first, update.count)
        self.directive(f"update self({rows})")
        corner = [Subscript(None, update.first)] + [Subscript(None, 1)] * (len(array.dimensions) - 1)
        self.print_value(self.element(Element(array, tuple(corner))), array.is_real)
        if update.changes:
            margins = update.first, self.plan.extents[0] - update.first - update.count
            self.fill(array, 7, margins)
            self.directive(f"update device({rows})")

    def time_loop(self, loop):
        if loop.is_one_region:
            arrays = {array for kernel in loop.steps for array in kernel.arrays}
            self.directive("parallel" + self.data_clause(sorted(arrays, key=lambda a: a.name)))
        with self.counted("step", "0", (str(loop.count), 0), 1):
            for step in loop.steps:
                if loop.is_one_region:
                    self.loop_nest(step, "loop gang")
                    self.reflect(step)
                else:
                    self.step(step)
        if loop.is_one_region:
            self.end_directive("parallel")

    def step(self, step):
        {Kernel: self.kernel, Update: self.update, Swap: self.swap,
         TimeLoop: self.time_loop}[type(step)](step)

    @contextmanager
    def each_element(self, array, first_margins=(0, 0)):
        loops = [Loop(d, d) for d in array.dimensions]
        loops[0].margins = first_margins
        with self.nest(loops):
            yield self.element(Element(array, tuple(map(Subscript, array.dimensions))))

    def fill(self, array, factor, first_margins=(0, 0)):
        with self.each_element(array, first_margins) as element:
            self.assign(element, "1 + " + self.pattern(array.dimensions, factor, 97))

    def mapping_clauses(self):
        rank = len(self.plan.extents)
        names = ",".join(array.name for array in self.plan.arrays if array.name != "w")
        text = "".join(f" {layer}({names}{self.per_dimension(parts)})"
                       for layer, parts in self.plan.division.items())
        if self.plan.shadow:
            text += f" shadow({names}{self.per_dimension([self.plan.shadow] * rank)})"
        return text

    def write_steps(self):
        plan, everything = self.plan, self.sections(self.plan.arrays)
        for number, array in enumerate(plan.arrays):
            self.fill(array, 3 + 4 * number)
        if plan.data == "region":
            self.directive(f"data copy({everything}){self.mapping_clauses()}")
        elif plan.data == "unstructured":
            self.directive(f"enter data copyin({everything}){self.mapping_clauses()}")
        with self.block(*self.BLOCK):
            for step in plan.steps:
                self.step(step)
        if plan.data == "region":
            self.end_directive("data")
        elif plan.data == "unstructured":
            self.directive(f"exit data copyout({everything})")
        for array in plan.arrays:
            with self.each_element(array) as element:
                self.print_value(element, array.is_real)

    def settings(self):
        has_floats = any(array.type == "float" for array in self.plan.arrays)
        return [f"Random program {self.plan.seed}.", f"tolerance: {1e-4 if has_floats else 1e-9}",
                "may run on the host: mncore2", f"flags: {self.plan.flags}",
                f"environment: {self.plan.environment}"]
