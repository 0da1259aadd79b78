"""Measures a linked Epiphany program from its disassembly, library routines included."""
import bisect
import functools
import re
import subprocess
from collections import namedtuple

Instruction = namedtuple("Instruction", "address name operands")
FLOPS = {"fadd": 1, "fsub": 1, "fmul": 1, "fmadd": 2, "fmsub": 2}


class Unbounded(Exception):
    pass


def frame_bytes(code):
    """Adds up every lowering of the stack pointer, which is an upper bound."""
    total, constants = 0, {}
    for _, name, operands in code:
        if (found := re.fullmatch(r"(\w+),(0x\w+)", operands)) and name in ("mov", "movt"):
            value = int(found[2], 16)
            if name == "movt":
                value = (value << 16 | constants.get(found[1], 0) & 0xFFFF) - (value >> 15 << 32)
            constants[found[1]] = value
        elif (found := re.fullmatch(r"\w+,\[sp\],-(0x\w+)", operands)):
            total += int(found[1], 16) * (8 if name == "strd" else 4)
        elif (found := re.fullmatch(r"sp,sp,(\S+)", operands)):
            step = int(found[1], 0) if re.match(r"-?\d", found[1]) else constants.get(found[1])
            if step is None:
                raise Unbounded("a stack frame's size is only known at run time")
            total += max(0, step if name == "sub" else -step)
    return total


class Executable:
    def __init__(self, path, toolchain):
        def dump(tool, *options):
            return subprocess.run([toolchain / f"epiphany-elf-{tool}", *options, path], check=True,
                                  capture_output=True, text=True).stdout

        self.sections = {name: (int(start), int(size)) for name, size, start
                         in re.findall(r"^(\S+) +(\d+) +(\d+)$", dump("size", "-A"), re.M)}
        symbols = re.findall(r"^(\w+) (\w) (\S+)$", dump("nm"), re.M)
        self.addresses = {name: int(address, 16) for address, _, name in symbols}
        self.starts = sorted({int(address, 16) for address, kind, _ in symbols if kind in "tT"})
        self.code = {start: [] for start in self.starts}
        for address, name, operands in re.findall(r"^ *(\w+):\t[\w ]+\t(\S+) ?(\S*)", dump("objdump", "-d"), re.M):
            self.code[self.function_at(int(address, 16))].append(Instruction(int(address, 16), name, operands))
        self.callees = {start: set() for start in [None, *self.starts]}
        self.read_references(dump("readelf", "--relocs", "--wide"))

    def function_at(self, address):
        start, size = self.sections[".text"]
        return self.starts[bisect.bisect(self.starts, address) - 1] if address < start + size else None

    def read_references(self, relocations):
        """A function may call any that it mentions. Those that data mentions are filed under None."""
        for table in re.split(r"^Relocation section ", relocations, flags=re.M):
            if re.match(r"'\.rela\.(text|rodata|data)'", table):
                for place, value, addend in re.findall(r"^(\w+) +\w+ R_\w+ +(\w+) .* \+ (\w+)$", table, re.M):
                    if (target := int(value, 16) + int(addend, 16)) in self.code:
                        self.callees[self.function_at(int(place, 16))].add(target)
        for start, code in self.code.items():
            self.callees[start].update(int(operands, 16) for _, name, operands in code
                                       if name in ("b", "bl") and self.function_at(int(operands, 16)) != start
                                       and int(operands, 16) in self.code)

    def stack_bytes(self):
        """The deepest chain of calls from main, with one call through a table on top of it."""
        active = set()

        @functools.cache
        def depth(function):
            if function in active:
                raise Unbounded("it is recursive")
            active.add(function)
            deepest = max(map(depth, self.callees[function]), default=0)
            active.remove(function)
            return frame_bytes(self.code.get(function, [])) + deepest

        return depth(self.addresses["_main"]) + depth(None)

    def inner_loops(self):
        for code in self.code.values():
            loops = [(int(operands, 16), address) for address, name, operands in code
                     if re.fullmatch(r"b(|eq|ne|[gl]te?u?)", name)
                     and code[0].address <= int(operands, 16) < address]
            for first, last in loops:
                if not any(first <= start and end < last for start, end in loops):
                    yield [instruction for instruction in code if first <= instruction.address <= last]

    def instructions_per_flop(self):
        """In the inner loop that does the most arithmetic a trip."""
        def flops(loop):
            return sum(FLOPS.get(instruction.name, 0) for instruction in loop)

        loop = max(self.inner_loops(), key=flops)
        return len(loop) / flops(loop)
