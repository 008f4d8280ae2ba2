"""Seeded kernels for run_kernels: correct ones, and ones with a single planted bad access.

A statement is an object, a route by which a pointer to it is made, and a form of access. Correct statements
favour the first and last element. To see a program: python3 generator.py SEED COUNT [--planted]
"""
import random
import sys
from dataclasses import dataclass

SIZES = {"uchar": 1, "ushort": 2, "half": 2, "int": 4, "uint": 4, "ulong": 8, "pair": 8, "uint4": 16}


@dataclass(frozen=True)
class Memory:
    name: str
    space: str
    size: int
    writable: bool = True
    alignment: int = 16


@dataclass(frozen=True)
class Form:
    """Index i touches `size` bytes from i * stride + skip."""
    text: str
    kind: str
    type: str
    size: int
    stride: int
    alignment: int
    skip: int = 0
    spaces: tuple = ("global", "constant", "local", "private")
    sweeps: bool = False  # it touches the two indexes before i as well


@dataclass(frozen=True)
class Plant:
    kernel: str
    rule: str
    line: int
    kind: str
    argument: str
    offset: int
    bytes: int
    extent: int
    work_item: int


def scalar_forms(name):
    size = SIZES[name]
    reads = ["sum += {p}[{i}];", "sum ^= *({p} + {i});", "sum += ELEMENT({p}, {i});",
             "at = {i}; sum += {p}[at++]; sum += at;", "sum += (sum | 1) && {p}[{i}] > 9;"]
    writes = ["{p}[{i}] = sum;", "{p}[{i}] ^= sum;", "({p} + {i})[0]++;", "--*({p} + {i});"]
    return ([Form(text, "read", name, size, size, size) for text in reads] +
            [Form(text, "write", name, size, size, size) for text in writes] +
            [Form("for (int k = {i} - 2; k <= {i}; k++) sum += {p}[k];", "read", name, size, size, size,
                  sweeps=True),
             Form("for (int k = 0; k < 3; k++) {p}[{i} - 2 + k] = sum;", "write", name, size, size, size,
                  sweeps=True)])


SHARED = ("global", "local")
FORMS = [[form for name in ("uchar", "ushort", "uint", "ulong") for form in scalar_forms(name)], [
    Form("sum += {p}[{i}].z;", "read", "uint4", 4, 16, 16, skip=8),
    Form("uint4 v = {p}[{i}]; sum += v.x ^ v.w;", "read", "uint4", 16, 16, 16),
    Form("{p}[{i}] = (uint4)(sum);", "write", "uint4", 16, 16, 16),
    Form("{p}[{i}].s01 += (uint2)(sum);", "write", "uint4", 8, 16, 16),
    Form("sum += ({p} + {i})->small[1];", "read", "pair", 2, 8, 2, skip=6),
    Form("{p}[{i}].large = sum;", "write", "pair", 4, 8, 4),
    Form("pair copy = {p}[{i}]; sum += copy.large;", "read", "pair", 8, 8, 4),
    Form("{p}[{i}] = (pair){{sum, {{1, 2}}}};", "write", "pair", 8, 8, 4),
    Form("sum += vload4({i}, {p}).w;", "read", "uint", 16, 16, 4),
    Form("sum += vload3({i}, {p}).y;", "read", "uchar", 3, 3, 1),
    Form("vstore2((ushort2)(sum), {i}, {p});", "write", "ushort", 4, 4, 2),
    Form("sum += vload_half2({i}, {p}).x > 0;", "read", "half", 4, 4, 2),
    Form("vstorea_half4((float4)(sum & 7), {i}, {p});", "write", "half", 8, 8, 8),
    Form("sum += atomic_add({p} + {i}, 3);", "atomic", "uint", 4, 4, 4, spaces=SHARED),
    Form("sum += atomic_cmpxchg(&{p}[{i}], 5, 1);", "atomic", "int", 4, 4, 4, spaces=SHARED),
    Form("sum += 8 * frexp((float)(sum & 63), {p} + {i});", "write", "int", 4, 4, 4),
]]

# Each leaves p pointing {a} elements into the object, whose start is {b}.
ROUTES = [
    "{t} *p = {b} + {a};",
    "{t} *p = &({b})[{a}];",
    "{t} *p = {b}; for (int s = 0; s < {a}; s++) p++;",
    "{t} *p = {b} - 70000; p += 70000 + {a};",
    "{t} *p, *q = {other}; p = q = {b} + {a}; q = {other};",
    "{t} *p = zero ? {other} : {b} + {a};",
    "{t} *p = {other}; if (!zero) p = {b} + {a};",
    "{t} *p = ({t} *)second_{space}(({space} char *){other}, ({space} char *)({b} + {a}));",
    "{t} *p = ({t} *)((size_t){b} + {a} * {size});",
    "struct {{ int pad; {t} *field; }} box = {{1, {b} + {a}}}; {t} *p = box.field;",
    "{t} *rows[2] = {{0, {b} + {a}}}, *p = rows[1 + zero];",
    "{t} *p = 0, **handle = &p; *handle = {b} + {a};",
]

# Each object is read and written as many types, which C allows only to those that may alias.
ALIASING = [name for name in SIZES if name != "half"]
HEAD = "typedef struct { uint large; ushort small[2]; } pair;\n" + "".join(
    f"typedef {name} __attribute__((may_alias)) any_{name};\n#define {name} any_{name}\n"
    for name in ALIASING) + """\
#define ELEMENT(array, index) (array)[index]
#define ALIGNED __attribute__((aligned(16)))
constant uint ALIGNED digits[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
""" + "".join(f"{space} char *second_{space}({space} char *a, {space} char *b) {{ return b; }}\n"
              for space in ("global", "constant", "local", "private"))

OPENING = """kernel void {name}(global int *out, global int *work, global const int *in, constant int *table,
        local int *scratch, int zero) {{
    local uint ALIGNED tile[{tile}], ALIGNED grid[3][{grid}];
    uint ALIGNED own[{own}] = {{1, 2}}, ALIGNED matrix[2][{matrix}] = {{{{3}}, {{4}}}};
    uint id = get_global_id(0), sum = id;
    int at;
    for (int k = get_local_id(0); k < 48; k += 16) scratch[k] = k;
    if (get_local_id(0) < {tile}) tile[get_local_id(0)] = id;
    if (get_local_id(0) < {grid}) for (int k = 0; k < 3; k++) grid[k][get_local_id(0)] = k;
    barrier(CLK_LOCAL_MEM_FENCE);"""


class Kernel:
    """Appends one kernel to lines. Only the owner touches what work-items share and can write."""

    def __init__(self, name, lines):
        self.name, self.lines, self.random = name, lines, random.Random(name)
        self.owner = self.random.randrange(64)
        counts = {array: self.random.randint(12, 16) for array in ("tile", "grid", "own", "matrix")}
        self.memories = [
            Memory("in", "global", 1000, writable=False), Memory("work", "global", 1000),
            Memory("table", "constant", 200, writable=False),
            Memory("digits", "constant", 48, writable=False),
            Memory("scratch", "local", 192, alignment=4), Memory("tile", "local", 4 * counts["tile"]),
            Memory("grid", "local", 12 * counts["grid"]), Memory("own", "private", 4 * counts["own"]),
            Memory("matrix", "private", 8 * counts["matrix"])]
        lines.extend(OPENING.format(name=name, **counts).splitlines())

    def choose_access(self):
        while True:
            memory = self.random.choice(self.memories)
            form = self.random.choice(self.random.choice(FORMS))
            if (memory.space in form.spaces and (memory.writable or form.kind == "read") and
                    form.alignment <= memory.alignment):
                return memory, form

    def choose_index(self, count, form, fault):
        lowest = 2 * form.sweeps
        if fault == "misaligned":
            return self.random.randrange(count - 1)
        if fault:
            wrong = [count, count + self.random.randint(1, 9), 1 << 22, -1, -self.random.randint(2, 99)]
            return count if form.sweeps else self.random.choice(wrong)
        return self.random.choice([lowest, count - 1, self.random.randrange(lowest, count)])

    def add_statement(self, planted):
        memory, form = self.choose_access()
        can_misalign = form.alignment > 1 and not form.sweeps
        fault = planted and ("misaligned" if can_misalign and self.random.random() < 0.2 else "out-of-bounds")
        count = (memory.size - form.skip - form.size) // form.stride + 1
        index = self.choose_index(count, form, fault)
        start = self.random.randrange(count - 1)
        shift = form.alignment // 2 if fault == "misaligned" else 0

        pointer = f"{memory.space} {form.type}"
        other = self.random.choice([each for each in self.memories if each.space == memory.space])
        shifted = f"(({memory.space} char *){memory.name} + {shift})"
        base = f"({pointer} *)" + (shifted if shift else memory.name)
        # Even bare, NVIDIA's driver 580 miscompiles a constant table's address that has been an integer.
        routes = [each for each in ROUTES if memory.name != "digits" or "size_t" not in each]
        route = self.random.choice(routes).format(
            t=pointer, b=base, a=start * form.stride // SIZES[form.type], other=f"({pointer} *){other.name}",
            space=memory.space, size=SIZES[form.type])
        is_alone = planted or (memory.writable and memory.space in SHARED)
        self.lines.append(f"    if (id == {self.owner}) {{" if is_alone else "    {")
        self.lines.append("        " + route)
        hidden = self.random.choice(["({})", "({} + zero)"]).format(index - start)
        self.lines.append("        " + form.text.format(p="p", i=hidden))
        plant = Plant(self.name, fault, len(self.lines), form.kind, memory.name,
                      index * form.stride + form.skip + shift, form.size, memory.size, self.owner)
        self.lines.append("    }")
        if self.random.random() < 0.1:
            self.lines.append("    barrier(CLK_LOCAL_MEM_FENCE);")
        return [plant] if planted else []


def generate(seed, count, planted):
    """The source of `count` kernels, and what was planted in them."""
    lines, plants = HEAD.splitlines(), []
    for number in range(count):
        kernel = Kernel(f"test_{seed}_{number}", lines)
        statements = kernel.random.randint(6, 12)
        chosen = kernel.random.randrange(statements) if planted else None
        for position in range(statements):
            plants += kernel.add_statement(position == chosen)
        lines += ["    out[id] = sum + own[1] + matrix[1][0];", "}"]
    return "\n".join(lines) + "\n", plants


if __name__ == "__main__":
    print(generate(int(sys.argv[1]), int(sys.argv[2]), "--planted" in sys.argv)[0], end="")
