"""Seeded kernels, right or wrong, and launches for them, many of them provable. Every loop ends."""
import random
import re

from e2e.proofs.launches import AMPLE, HEAD, Launch

HELPERS = """\
typedef struct { int first; short small[2]; int last; } record;
int wrapped(int i, int n) { if (i < 0) return i + n; if (i >= n) return i - n; return i; }
void put(global int *to, int i, int limit) { if (i >= limit) return; to[i] = i; }
int shared(local int *tile, int i, int j) { tile[i] = j; barrier(CLK_LOCAL_MEM_FENCE); return tile[j]; }
"""
TYPES = ["int", "int", "int", "uint", "size_t", "long", "uchar", "short"]
SMALL = ["n", "m", "3", "8", "lx", "x", "(int)get_local_size(0)", "(int)get_group_id(0)"]
GLOBAL_INDICES = ["x", "x", "x", "y * n + x", "y * get_global_size(0) + x", "x * m + y", "get_group_id(0)",
                  "2 * x", "2 * x + 1", "x + 1", "n - 1 - x", "mad24(y, n, x)", "0"]
LOCAL_INDICES = ["lx", "lx", "ly * get_local_size(0) + lx", "ly * get_local_size(0) + lx", "lx + 1", "0",
                 "get_local_size(0) - 1 - lx"]
GUARDS = ["x < n", "x < n", "x <= n", "x < n && y < m", "x > 0 && x < n - 1", "lx == 0", "x == 0", "lx < m",
          "get_group_id(0) < m", "m > 2", "x != 0", "!(x >= n || y >= m)"]


class Kernel:
    def __init__(self, seed, may_diverge):
        """Without --races, nothing can be said of a launch whose barriers diverge."""
        self.may_diverge, self.has_returned = may_diverge, False
        self.name, self.random, self.names = f"test_k{seed}", random.Random(seed), 0
        body = self.block([], [], 0, self.random.randint(1, 4))
        self.source = (f"kernel void {self.name}(ARGUMENTS) {{ IDS; int sum = 0; local int grid[4][8];\n"
                       f"{body}\nif (sum == 123456) (void)get_work_dim(); }}\n")

    def pick(self, *options):
        chosen = self.random.choice(options)
        return chosen() if callable(chosen) else chosen

    def new_name(self):
        self.names += 1
        return f"v{self.names}"

    def value(self, names, depth=2):
        def inner():
            return self.value(names, depth - 1)

        if depth <= 0 or self.pick(0, 0, 1):
            return self.pick("x", "y", "lx", "ly", "1", "2", *SMALL, *3 * names)
        return self.pick(
            *4 * [lambda: f"({inner()} {self.pick('+', '+', '-', '*')} {inner()})"],
            lambda: f"({inner()} {self.pick('/', '%', '&', '>>', '<<')} {self.pick(1, 2, 3, 7)})",
            lambda: f"({inner()} {self.pick('/', '%')} (m + 1))",
            lambda: f"{self.pick('min', 'max', 'mul24')}((int){inner()}, (int){inner()})",
            lambda: f"clamp((int){inner()}, 0, n)", lambda: f"wrapped({inner()}, n)",
            lambda: f"({self.pick(*TYPES)}){inner()}", lambda: f"(in[{inner()}] & 7)",
            lambda: f"(-{inner()})", lambda: f"({self.condition(names, 0)} ? {inner()} : {inner()})",
            lambda: f"({self.condition(names, 0)})")

    def condition(self, names, depth=1):
        def compared():
            mark = self.pick("<", "<", "<=", ">", ">=", "==", "!=")
            return f"{self.value(names, depth)} {mark} {self.value(names, depth)}"

        return self.pick(lambda: self.pick(*GUARDS), compared, compared, lambda: self.value(names, depth),
                         lambda: f"({compared()} {self.pick('&&', '||')} {compared()})")

    def index(self, names, usual):
        return self.pick(
            *2 * [lambda: self.pick(*usual)], lambda: self.value(names),
            lambda: f"{self.pick(*usual)} + {self.pick(*names, 'm')}{self.pick('', ' * n', ' * 8')}")

    def access(self, names):
        far, near = self.index(names, GLOBAL_INDICES), self.index(names, LOCAL_INDICES)
        return self.pick(
            *4 * [f"out[{far}] = sum;"], *2 * [f"sum += in[{far}];", f"tile[{near}] = x;"],
            f"out[{far}] += 1;",
            f"if (out[{far}]) sum++;", f"if (tile[{near}]) sum++;", f"atomic_inc(&tile[{near}]);",
            f"atomic_add(out + {far}, 1);", f"grid[{self.pick('ly', near)}][{self.pick('lx', near)}] = 1;",
            f"if (grid[ly][{near}]) sum++;", f"vstore2((int2)(1), {far}, out);", f"put(out, {far}, n);",
            f"sum += vload3({far}, in).z;",
            f"((global record *)out)[{far}].small[{self.pick(0, 1, 'ly')}] = 1;",
            f"((global int2 *)(out + {self.pick(0, 1, 2)}))[{far}]{self.pick('', '.y')} = 1;",
            f"((global uchar *)out)[{far}] = 1;",
            f"sum += shared(tile, {near}, {self.pick(*LOCAL_INDICES)});",
            f"{{ global int *p = out + {far}; p{self.pick('++', ' -= 1', '')}; *p = 1; }}",
            f"{{ int own[4]{self.pick('', ' = {0}')}; own[0] = 1; if (own[{self.value(names)}]) sum++; }}",
            f"{{ float f; if ({self.condition(names)}) f = 1; if (f > 0) out[x] = 1; }}")

    def loop(self, names, free, depth):
        i, limit = self.new_name(), self.pick(*SMALL)
        head = self.pick(
            f"for ({self.pick(*TYPES)} {i} = 0; {i} {self.pick('<', '<=')} {limit}; {i}++)",
            f"for (int {i} = {self.pick('0', 'lx')}; {i} < {limit}; "
            f"{i} += {self.pick(2, 8, 'get_local_size(0)')})",
            f"for (int {i} = x; {i} < n; {i} += get_global_size(0))", f"for (int {i} = {limit}; {i}--;)",
            f"for (int {i} = {limit}; {i} > 0; {i} {self.pick('/= 2', '>>= 1', '-= 3')})",
            f"for (uint {i} = 1; {i} < {limit}; {i} *= 2)", None)
        jump = self.pick("", "",
                         lambda: f"if ({self.condition(names + [i])}) {self.pick('break', 'continue')};")
        body = "".join(self.random.sample([jump, self.block(names + [i], free, depth + 1)], 2))
        if head:
            return f"{head} {{ {body} }}"
        return f"{{ int {i} = 0; do {{ {body} }} while (++{i} < {limit}); }}"

    def block(self, names, free, depth, count=None):
        """`free` has the variables that may be changed."""
        lines = []
        for _ in range(count or self.random.randint(1, 3)):
            kind = self.pick(*4 * "a", "s", "s", "d", "d", "c", "r", *(depth < 2) * "iiill")
            if kind == "d":
                name = self.new_name()
                lines.append(f"{self.pick(*TYPES)} {name}{self.pick('', *5 * [f' = {self.value(names)}'])};")
                names, free = names + [name], free + [name]
            elif kind == "c" and free:
                change = self.pick("++", "--", f" {self.pick('=', '+=', '-=', '*=')} {self.value(names, 1)}")
                lines.append(f"{self.pick(*free)}{change};")
            elif kind == "i":
                other = self.pick("", "", lambda: f" else {{ {self.block(names, free, depth + 1)} }}")
                condition = self.condition(names)
                lines.append(f"if ({condition}) {{ {self.block(names, free, depth + 1)} }}{other}")
            elif kind == "l":
                lines.append(self.loop(names, free, depth))
            elif kind == "r":
                lines.append(f"if ({self.condition(names)}) return;")
                self.has_returned = True
            else:
                line = "SYNC;" if kind == "s" else self.access(names)
                may_synchronize = self.may_diverge or not (depth or self.has_returned)
                lines.append(line if may_synchronize or not re.search("SYNC|shared", line) else "")
        return "\n".join(lines)

    def launch(self):
        group = self.pick((8, 1), (8, 1), (8, 4), (4, 2), (1, 1), (0, 0))
        width, height = (group[0] or 5) * self.pick(1, 2, 4), (group[1] or 1) * self.pick(1, 1, 2)
        return Launch(self.name, width, height, *group, offset=self.pick(0, 0, 0, 3),
                      n=max(0, width + self.pick(0, 0, -1, -3, 1, 8)), m=self.pick(0, 1, 2, 3, height, 8),
                      tile_bytes=self.pick(4 * (group[0] * group[1] or 1), 1024),
                      uploaded_bytes=self.pick(AMPLE, AMPLE, 0, 0, 16), is_in_place=self.pick(0, 0, 0, 1))


def source_of(kernels):
    return HEAD + HELPERS + "".join(kernel.source for kernel in kernels)
