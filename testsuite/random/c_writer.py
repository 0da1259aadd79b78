from writer import Writer, plus


class CWriter(Writer):
    SUFFIX = ".c"
    BLOCK = "{", "}"
    FUNCTION_DEPTH = 0

    def directive(self, text):
        self.lines.append(f"#pragma acc {text}")

    def end_directive(self, _name):
        pass

    def comment(self, text):
        self.line(f"/* {text} */")

    def assign(self, target, value):
        self.line(f"{target} = {value};")

    def remainder(self, text, modulus):
        return f"({text}) % {modulus}"

    def real(self, number, array):
        return f"{number:.6f}" + "f" * (array.type == "float")

    def per_dimension(self, values):
        return "".join(f"[{value}]" for value in values)

    def spell_element(self, array, subscripts):
        if self.plan.storage != "flat":
            return array.name + self.per_dimension(subscripts)
        place = subscripts[0]
        for subscript, dimension in zip(subscripts[1:], array.dimensions[1:]):
            place = f"({place}) * n{dimension} + {subscript}"
        return f"{array.name}[{place}]"

    def counted(self, counter, first, end, step):
        if step > 0:
            control = f"{first}; {counter} < {plus(*end)}; {counter}"
        else:
            control = f"{plus(end[0], end[1] - 1)}; {counter} >= {first}; {counter}"
        advance = {1: "++", -1: "--"}.get(step, f" {'-+'[step > 0]}= {abs(step)}")
        counter_type = "long" if self.plan.seed % 5 == 0 else "int"
        return self.block(f"for ({counter_type} {counter} = {control}{advance}) {{", "}")

    def when(self, condition):
        return self.block(f"if ({condition}) {{", "}")

    def start_total(self, name, array):
        self.line(f"{array.type if array.is_real else 'int'} {name} = 0;")

    def private_clause(self, _kernel):
        return ""

    def reduce(self, operator, value):
        self.line(f"result += {value};" if operator == "+"
                  else f"result = f{operator}(result, {value});")

    def print_value(self, value, is_real):
        self.line(f'printf("%.12e\\n", {value});' if is_real
                  else f'printf("%ld\\n", (long){value});')

    def extents(self, array):
        return [f"n{dimension}" for dimension in array.dimensions]

    def rows(self, array, first, count):
        inner = self.extents(array)[1:]
        if self.plan.storage == "flat":
            row = "".join(f" * {extent}" for extent in inner)
            return f"{array.name}[{f'{first}{row}' if first else 0}:{count}{row}]"
        return array.name + self.per_dimension([f"{first}:{count}"] + [f"0:{n}" for n in inner])

    def sections(self, arrays):
        return ", ".join(self.rows(array, 0, self.extents(array)[0]) for array in arrays)

    def pointer(self, array, name):
        inner = [] if self.plan.storage == "flat" else self.extents(array)[1:]
        return f"{array.type} " + (f"(*{name}){self.per_dimension(inner)}" if inner else f"*{name}")

    def swap(self, swap):
        first, second = swap.first.name, swap.second.name
        self.line(f"{{ void *spare = {first}; {first} = {second}; {second} = spare; }}")

    def call_new_function(self, kernel, name):
        sizes = [f"n{d}" for d in range(len(self.plan.extents)) if not self.plan.has_constant_sizes]
        parameters = [f"int {size}" for size in sizes] + ["double result"]
        parameters += [self.pointer(array, array.name) for array in kernel.arrays]
        with self.function(), self.block(f"static double {name}({', '.join(parameters)}) {{", "}\n"):
            self.compute_construct(kernel)
            self.line("return result;")
        arguments = sizes + ["result"] + [array.name for array in kernel.arrays]
        self.line(f"{'result = ' * (not kernel.target)}{name}({', '.join(arguments)});")

    def text(self):
        plan = self.plan
        top = ["/* " + "\n   ".join(self.settings()) + " */",
               "#include <math.h>", "#include <stdio.h>", "#include <stdlib.h>"]
        for dimension, extent in enumerate(plan.extents):
            if plan.has_constant_sizes:
                top.append(f"#define n{dimension} {extent}")
            else:
                self.line(f'int n{dimension} = atoi("{extent}");')
        for array in plan.arrays:
            shape = self.per_dimension(self.extents(array))
            if plan.storage == "static":
                top.append(f"static {array.type} {array.name}{shape};")
            else:
                self.line(f"{self.pointer(array, array.name)} = malloc(sizeof({array.type}{shape}));")
        self.line("double result = 1;")
        self.write_steps()
        for array in plan.arrays if plan.storage != "static" else []:
            self.line(f"free({array.name});")
        return "\n".join([*top, "", *self.functions, "int main(void) {", *self.lines, "}\n"])
