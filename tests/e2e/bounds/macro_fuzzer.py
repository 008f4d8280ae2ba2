"""Seeded sources for the rewriter's preprocessor, whose tokens must be those that clang gives.

    PYTHONPATH=tests python3 -m e2e.bounds.macro_fuzzer FIRST-SEED COUNT

A source that clang rejects is left out, since a driver would not have built it. One that differs is printed,
with the lines removed that do not matter.
"""
import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from e2e.bounds.rewriter import CLANG, try_rewriter

BATCH = 500
# The parameters of each macro. They are fixed, so that most uses have the right number of arguments.
MACROS = {"A": None, "B": None, "AB": None, "E": None, "N": [], "F": ["x"], "G": ["x", "y"], "FA": ["y"],
          "V": ["..."], "W": ["x", "..."], "R": ["x", "rest..."]}
HELPERS = """\
#define TEXT(...) #__VA_ARGS__
#define SHOW(...) TEXT(__VA_ARGS__)
#define GLUE(a, b) a ## b
#define JOIN(a, b) GLUE(a, b)
#define SAME(...) __VA_ARGS__
"""
# clang has these from -D, while the rewriter gets only the answers that a driver would give.
# None starts with a parenthesis, since the rewriter would not take that for the arguments of a macro.
DRIVER_MACROS = {"D_NUMBER": "120", "D_NAME": "_cl_name", "D_SUM": "-(1 + 2)", "D_LARGE": "0xffffffffu"}
WORDS = ["a", "b1", "L", "e", "_", "1", "2", "0x1", "1e", "x", "y"]
OTHERS = ["+", "-", "<", ">", "=", "<<", "&", ".", "...", ";", "*", "%", ":", "<:", ":>", "<%", "%>", "??(",
          "1.5e+3f", '"s"', r'"q\"\\"', '"/* , ("', "'c'", r"'\''", "'\"'", "L'w'", "$d", "__LINE__",
          "__LINE__", "__COUNTER__"]
NUMBERS = ["0", "0", "1", "2", "7", "63", "010", "0x10", "0b11", "1u", "0U", "3ul", "5LL", "4294967296",
           "0x7fffffffffffffff", "0xffffffffffffffff", "'a'", r"'\n'", r"'\377'", r"'\x41'", r"'\0'", "'ab'",
           r"'\\'", r"L'\xff'", "__LINE__", "absent", "D_NUMBER", "D_SUM", "D_LARGE"]
OPERATORS = "+ - * / % < > <= >= == != & | ^ && ||".split()
DIGRAPHS = {"<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#", "%:%:": "##"}
TOKEN = re.compile(r"""L?"(?:\\.|[^"\\\n])*"|L?'(?:\\.|[^'\\\n])*'|\.?\d(?:[eEpP][+-]|[\w.])*|[\w$]+"""
                   r"|%:%:|<<=|>>=|\.\.\.|->|\+\+|--|<<|>>|&&|\|\||##|<:|:>|<%|%>|%:|[-+*/%&|^<>=!]=|\S")


class Source:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def chance(self, share):
        return self.random.random() < share

    def some(self, make, most):
        return [make() for _ in range(self.random.randint(0, most))]

    def spaced(self, parts, gaps=(" ", " ", " ", "", "", "  ", "/**/", " \\\n")):
        return "".join(part + self.pick(gaps) for part in parts)

    def word(self, names):
        return self.pick(self.pick([WORDS, list(MACROS), names or WORDS, names or ["D_NUMBER", "D_NAME"]]))

    def call(self, names, depth):
        name = self.pick([*MACROS, "TEXT", "SHOW", "SHOW", "SAME", "JOIN"])
        if name == "JOIN":
            return f"JOIN({self.word(names)}, {self.word(names)})"
        parameters = MACROS.get(name, ["..."])
        if parameters is None:
            return name
        count = len(parameters) + (self.random.randint(-1, 1) if "..." in "".join(parameters) else 0)
        arguments = [self.spaced(self.some(lambda: self.piece(names, depth - 1), 2)) for _ in range(count)]
        return self.spaced([name, "(", self.pick([",", ", "]).join(arguments), ")"])

    def piece(self, names, depth):
        return self.pick([
            lambda: self.word(names),
            lambda: self.word(names),
            lambda: self.pick(OTHERS + list(DRIVER_MACROS)),
            lambda: self.call(names, depth) if depth > 0 else self.pick(list(MACROS)),
            lambda: self.call(names, depth) if depth > 0 else "",
            lambda: f"({self.piece(names, depth - 1)}{self.pick(['', '', ', b'])})" if depth > 0 else "",
        ])()

    def body(self, names, rest, in_option=False):
        def option():
            return f"__VA_OPT__({self.body(names, rest, True)})"

        def operand():
            # With a ## inside it too, clang 14 departs from the standard.
            plain = f"__VA_OPT__({self.spaced(self.some(lambda: self.word(names), 2), [' '])})"
            return plain if rest and not in_option and self.chance(0.3) else self.word(names)

        forms = [lambda: self.piece(names, 2)] * 4 + [
            lambda: self.spaced([operand(), *(self.pick(["##", " ## ", "%:%: "]) + operand()
                                              for _ in range(self.random.randint(1, 2)))]),
            lambda: self.pick("(),") if self.chance(0.2) and not in_option else self.word(names)]
        if names:
            forms += [lambda: self.pick(["#", "# "]) + self.pick(names)]
        if rest:
            forms += [lambda: self.spaced([",", "##", rest])]
        if rest and not in_option:
            forms += [option, option, lambda: f"#{option()} ;"]
        return self.spaced(self.some(lambda: self.pick(forms)(), 3))

    def definition(self, name):
        parameters = MACROS[name]
        names = [each.removesuffix("...") or "__VA_ARGS__" for each in parameters or []]
        rest = names[-1] if names and parameters[-1].endswith("...") else None
        head = name if parameters is None else f"{name}({', '.join(parameters)})"
        return f"#define {head} {'' if name == 'E' else self.body(names, rest)}"

    def condition(self, depth):
        def inner():
            return self.condition(depth - 1)

        if depth == 0:
            name = self.pick([*MACROS, "D_NAME", "absent", "__LINE__"])
            return self.pick([self.pick(NUMBERS)] * 6 + [
                f"defined {name} ", f"defined({name})", "JOIN(1, D_NUMBER)", "SAME(defined D_NAME)",
                f"__has_include({self.header()})"])
        return self.pick([
            lambda: f"{inner()} {self.pick(OPERATORS)} {inner()}",
            lambda: f"({inner()} {self.pick(OPERATORS)} {inner()})",
            lambda: f"(({inner()}) {self.pick(['<<', '>>'])} {self.pick(['0', '1', '31u', '63'])})",
            lambda: f"{self.pick('-+~!')} {inner()}",
            lambda: f"{inner()} ? {inner()} : {inner()}",
            lambda: f"({inner()}, {inner()})" if self.chance(0.2) else self.condition(0),
        ])()

    def header(self):
        return self.pick(['"part.h"', "<part.h>", "SHOW(part.h)", '"part.h"', '"absent.h"'])

    def conditional(self, depth):
        def test(prefix):
            if self.chance(0.3):
                return f"#{prefix}if{self.pick(['def', 'ndef'])} {self.pick([*MACROS, 'D_SUM'])}"
            return f"#{prefix}if {self.condition(self.random.randint(0, 3))}"

        heads = [test(""), *self.some(lambda: test("el"), 1), *self.some(lambda: "#else", 1)]
        return "\n".join([*(f"{head}\nbranch{number} \n{self.line(depth - 1)}"
                            for number, head in enumerate(heads)), "#endif"])

    def text(self):
        parts = self.some(lambda: self.pick([self.call([], 3), self.piece([], 3)]), 3)
        # The last token keeps the next line from completing a call, which is tried on its own below.
        return re.sub(r"(?<=[(,])", lambda _: "\n" * self.chance(0.1), self.spaced(parts)) + " ;"

    def line(self, depth):
        name = self.pick(list(MACROS))
        return self.pick([self.text] * 8 + [
            lambda: self.conditional(depth) if depth else "",
            lambda: self.conditional(depth) if depth else "#",
            lambda: self.definition(name).replace("#", self.pick(["#", " # ", "%:", "??=", "/* */#"]), 1),
            lambda: f"#undef {name}",
            lambda: self.pick([
                f'#pragma push_macro("{name}")\n#undef {name}\n{self.text()}\n#pragma pop_macro("{name}")',
                f"#line {self.random.randint(1, 900)}" + self.pick(["", " /*\n*/"]),
                f"#include {self.header().replace('absent', 'part')} {self.pick(['', 'extra', '// note'])}",
                "#if 0\ndon't /* open\n#unknown\n#endif", "// note \\\n hidden", "/* one\ntwo */ __LINE__",
                "F\n#undef absent\n(1)", "F\n(1)", "G(1,\n#ifdef A\n2\n#else\n3\n#endif\n)"]),
        ])()

    def whole(self):
        lines = [self.definition(name) for name in MACROS if self.chance(0.7)]
        text = "\n".join(lines + [self.line(2) for _ in range(4)]) + "\n"
        for _ in range(self.random.randint(0, 2)):
            at = self.random.randrange(len(text))
            if not re.search(r"[\\?]", text[max(at - 3, 0):at]):
                text = text[:at] + self.pick(["\\\n", "\\ \n", "??/\n"]) + text[at:]
        return text.replace("\n", self.pick(["\n", "\n", "\r\n", "\r"]))


def tokens(text):
    written = TOKEN.findall(re.sub(r"(?m)^ *#(undef|pragma) .*", "", text))
    found = [each for token in written for each in TOKEN.findall(DRIVER_MACROS.get(token, token))]
    return [DIGRAPHS.get(token, token) for token in found]


def run_clang(folder, files):
    defines = [f"-D{name}={text}" for name, text in DRIVER_MACROS.items()]
    options = "-cc1 -xcl -E -P -I. -include helpers.h -Wno-everything -Werror=invalid-pp-token".split()
    return subprocess.run([CLANG, *options, *defines, *files], cwd=folder, capture_output=True, text=True)


def run_rewriter(folder, source):
    answers = ["defined(__LINE__)=1"]
    for name, text in DRIVER_MACROS.items():
        answers += [f"defined({name})=1", f"#{name}={text}", f"{name}={text.replace('(1 + 2)', '3')}"]
    return try_rewriter(HELPERS + source, "--preprocess", *(f"--answer={each}" for each in answers),
                        options=f"-I{folder}")


def accepted(folder, sources):
    """Writes the sources to files, and gives the names of those that clang accepts."""
    files = {f"case{number}.cl": source for number, source in enumerate(sources)}
    for name, source in files.items():
        (folder / name).write_bytes(source.encode())
    rejected = set(re.findall(r"case\d+\.cl", run_clang(folder, files).stderr))
    return [name for name in files if name not in rejected]


def compare(folder, files):
    """Runs the files as one source, to spare processes. Gives our tokens and clang's."""
    forget = "".join(f"#undef {name}\n" for name in MACROS)
    source = "".join(f'{forget}#include "{name}"\nend_of_case\n' for name in files)
    (folder / "all.cl").write_text(source)
    ours, theirs = run_rewriter(folder, source), run_clang(folder, ["all.cl"])
    return tokens(ours.stdout if ours.returncode == 0 else ours.stderr), tokens(theirs.stdout)


def differing(folder, files):
    ours, theirs = compare(folder, files)
    if ours == theirs or len(files) == 1:
        return [] if ours == theirs else files
    return differing(folder, files[:len(files) // 2]) or differing(folder, files[len(files) // 2:])


def reduced(folder, source):
    """Leaves out lines, and then words, for as long as the source still differs."""
    for unit in (r"(?<=[\r\n])", r"(?<=[ ,(\r\n])"):
        parts = re.split(unit, source)
        for at in reversed(range(len(parts))):
            files = accepted(folder, ["".join(parts[:at] + parts[at + 1:])])
            if files and differing(folder, files):
                del parts[at]
        source = "".join(parts)
    ours, theirs = compare(folder, accepted(folder, [source]))
    return f"{source!r}\nours:  {' '.join(ours)}\nclang: {' '.join(theirs)}"


def fuzz(folder, seeds):
    """Gives the number of sources that clang accepts, and a description of the first that differs, if any."""
    (folder / "helpers.h").write_text(HELPERS)
    (folder / "part.h").write_text("part __LINE__ A F\n")
    files = accepted(folder, [Source(seed).whole() for seed in seeds])
    found = [(folder / name).read_bytes().decode() for name in differing(folder, files)]
    return len(files), reduced(folder, found[0]) if found else None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    given = parser.parse_args()
    seeds, total = range(given.first, given.first + given.count), 0
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, len(seeds), BATCH):
            count, difference = fuzz(Path(folder), seeds[start:start + BATCH])
            if difference:
                return f"a seed from {seeds[start]} on differs:\n{difference}"
            total += count
    print(f"clang accepts {total} of {len(seeds)} sources, and the rewriter gives the same tokens for each")


if __name__ == "__main__":
    sys.exit(main())
