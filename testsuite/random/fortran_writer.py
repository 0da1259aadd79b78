"""Dimensions are reversed, so that the loops walk memory as the C form's do."""
from writer import Writer, plus

TYPES = {"double": "real(8)", "float": "real(4)", "long": "integer(8)", "int": "integer(4)",
         "short": "integer(2)", "unsigned char": "integer(1)"}
LOCALS = ["integer :: i, j, k, l, total", "real(8) :: real_total"]
WIDTH = 100


class FortranWriter(Writer):
    SUFFIX = ".f90"
    BLOCK = "block", "end block"
    FUNCTION_DEPTH = 1

    @property
    def lower_bound(self):
        return self.plan.lower_bound

    def fold(self, text, prefix):
        while len(text) > WIDTH:
            cut = text.rindex(" ", 0, WIDTH)
            self.lines.append(text[:cut] + " &")
            text = prefix + text[cut:]
        self.lines.append(text)

    def line(self, text):
        self.fold("  " * self.depth + text, "     ")

    def directive(self, text):
        self.fold(f"!$acc {text}", "!$acc")

    def end_directive(self, name):
        self.directive(f"end {name}")

    def comment(self, text):
        self.line(f"! {text}")

    def assign(self, target, value):
        self.line(f"{target} = {value}")

    def remainder(self, text, modulus):
        return f"mod(int({text}), {modulus})" if isinstance(modulus, int) else f"mod({text}, {modulus})"

    def real(self, number, array):
        return f"{number:.6f}" + "d0" * (array.type == "double")

    def per_dimension(self, values):
        return f"({', '.join(map(str, reversed(values)))})"

    def spell_element(self, array, subscripts):
        return array.name + self.per_dimension(subscripts)

    def counted(self, counter, first, end, step):
        bounds = [first, plus(end[0], end[1] - 1)][::1 if step > 0 else -1] + [str(step)] * (step != 1)
        return self.block(f"do {counter} = {', '.join(bounds)}", "end do")

    def when(self, condition):
        return self.block(f"if ({condition}) then", "end if")

    def start_total(self, name, _array):
        self.assign(name, 0)

    def private_clause(self, kernel):
        return " private(total, real_total)" if kernel.kind == "product" else ""

    def reduce(self, operator, value):
        self.assign("result", f"result + {value}" if operator == "+"
                    else f"{operator}(result, real({value}, 8))")

    def print_value(self, value, is_real):
        self.line(f"print '({'es22.12e3' if is_real else 'i0'})', {value}")

    def bounds(self, array):
        return [f"{self.lower_bound}:{plus(f'n{d}', self.lower_bound - 1)}" for d in array.dimensions]

    def rows(self, array, first, count):
        first += self.lower_bound
        return self.spell_element(array, [f"{first}:{first + count - 1}"] + self.bounds(array)[1:])

    def sections(self, arrays):
        return ", ".join(array.name for array in arrays)

    def swap(self, swap):
        first, second = swap.first.name, swap.second.name
        self.line(f"spare => {first}; {first} => {second}; {second} => spare")

    def declare_with_bounds(self, array):
        self.line(f"{TYPES[array.type]} :: {self.spell_element(array, self.bounds(array))}")

    def declare_deferred(self, array, name):
        kind = "pointer, contiguous" if array.name in "ab" else "allocatable"
        self.line(f"{TYPES[array.type]}, {kind} :: {name}"
                  + self.per_dimension([":"] * len(array.dimensions)))

    def call_new_function(self, kernel, name):
        call = f"{name}(result, {self.sections(kernel.arrays)})"
        with self.function(), self.block(f"subroutine {call}", "end subroutine"):
            for declaration in ["real(8) :: result", *LOCALS]:
                self.line(declaration)
            for array in kernel.arrays:
                self.declare_with_bounds(array)
            self.compute_construct(kernel)
        self.line(f"call {call}")

    def declare_variables(self):
        plan = self.plan
        for declaration in ["implicit none", "integer :: step", "real(8) :: result", *LOCALS]:
            self.line(declaration)
        for dimension, extent in enumerate(plan.extents):
            self.line(f"integer{', parameter' * plan.has_constant_sizes} :: n{dimension} = {extent}")
        if plan.storage == "static":
            for array in plan.arrays:
                self.declare_with_bounds(array)
            return
        self.declare_deferred(plan.arrays[0], "spare")
        for array in plan.arrays:
            self.declare_deferred(array, array.name)
        for array in plan.arrays:
            self.line(f"allocate({self.spell_element(array, self.bounds(array))})")

    def text(self):
        self.declare_variables()
        self.assign("result", 1)
        self.write_steps()
        if self.plan.storage != "static":
            self.line(f"deallocate({self.sections(self.plan.arrays)})")
        comments = [f"! {setting}" for setting in self.settings()]
        return "\n".join([*comments, "program random", *self.lines, "contains", *self.functions,
                          "end program\n"])
