"""Each function makes one kind of statement for a scope, or gives None if the scope does not allow it.
A statement leaves each shared array in the state that it found, and each loop has a small bound.
"""
from dataclasses import replace

from e2e.bounds.random_kernels.scope import GROUP, READ, UNIFORMS, WORDS, Region, array
from e2e.bounds.random_kernels.tree import MISSING_BARRIER, MISSING_INITIALIZATION, RACE, Statement

DEEPEST = 4
ATOMICS = ["atomic_add", "atomic_xor", "atomic_max", "atomic_or"]
# The words of `counters` that all groups may change, for each function of ATOMICS.
COUNTERS = 8
PERMUTATIONS = ["(15 - lid)", "(lid ^ 5)", "((lid * 3 + 1) % 16)"]


def block(scope, most=2):
    scope, statements = replace(scope, depth=scope.depth + 1), []
    for _ in range(scope.between(1, most)):
        if statements and scope.choices.statements_left <= 0:
            break
        scope.choices.statements_left -= 1
        can_nest = scope.depth < DEEPEST and scope.choices.statements_left > 0
        kinds = SIMPLE + can_nest * NESTING + (can_nest and scope.is_uniform) * WITH_BARRIERS
        statement = None
        while not statement:
            statement = scope.pick(kinds)(scope)
        statements.append(statement if isinstance(statement, Statement) else Statement(statement))
    return statements


def use(value):
    """Makes the result depend on a value, through a branch."""
    return f"if ({value} & 1) sum += 3; sum = sum * 31 + {value};"


def consecutive(scope, count=1, writable=False):
    return scope.region(lambda each: each.pointer and each.count >= count and each.writable >= writable)


# Statements with none inside them.

def assignment(scope):
    target, value = scope.target(), scope.value()
    return [scope.pick([f"{target} {scope.pick(['=', '=', '+=', '^=', '-=', '*=', '|='])} {value};"] * 3 + [
        f"sum = sum * 31 + {value};", f"sum = sum * 31 + {value};", f"({target})++;", f"++{target};",
        f"{{ uint old = ({target})--; sum ^= old; }}", f"{{ uint now = {target} += {value}; sum += now; }}"])]


def swap(scope):
    return [f"SWAP({scope.target()}, {scope.target()});"]


def vector_access(scope):
    width, writes = scope.pick([2, 3, 4]), scope.pick([False, True])
    region = consecutive(scope, width, writes)
    if not region:
        return None
    where = f"{scope.index(region.count // width)}, {region.pointer}"
    if writes:
        return [f"JOIN(vstore, {width})((uint{width})({scope.value(1)}) * 3 + lid, {where});"]
    return [f"{{ uint{width} both = vload{width}({where}); sum += both.x * 5 + both.s{width - 1}; }}"]


def sweep(scope):
    """Loops whose bounds a checker may look at in advance, some of which reach further than the accesses."""
    region = consecutive(scope)
    start, count, kind = region.pointer, min(region.count, scope.between(3, 9)), region.pointer_type
    step = scope.pick(["sum = sum * 3 + {};", *region.writable * ["{} += sum;", "{} = sum + lid;"]]).format
    return [scope.pick([
        f"for (int k = 0; k < {count} + zero; k++) {step(region.at('k'))}",
        f"for (int k = {count - 1} + zero; k >= 0; k -= 2) {step(region.at('k'))}",
        f"for (uint k = lid % {count}; k < {count}; ++k) {step(region.at(f'{count - 1} - k'))}",
        f"for (int k = 0; k < 999; k++) {{ if (k == {count} + zero) break; {step(region.at('k'))} }}",
        f"for (int k = -2; k < {count + 2} + zero; k++) if (k >= 0 && k < {count}) {step(region.at('k'))}",
        f"for (int k = 0; k < zero; k++) {step(region.at('k + 9999'))}",
        f"for ({kind}at = {start}, *end = &{start}[{count}]; at != end;) {step('*at++')}",
        f"sum += fold({start}, {count});"])]


def bytes_access(scope):
    region = consecutive(scope)
    kind = region.pointer_type.replace("uint", "uchar")
    byte = f"(({kind}){region.pointer})[{scope.index(4 * region.count)}]"
    return [f"{byte} ^= {scope.value(1)};" if region.writable and scope.pick([0, 1]) else f"sum += {byte};"]


def atomic(scope):
    """The old value is used only where no other work-item has a say in it."""
    together = [each for each in scope.shared if each.state in ATOMICS]
    if together:
        shared = scope.pick(together)
        word = scope.element(shared.words_of(f"({scope.some_item()})"))
        return [f"{shared.state}(&{word}, {scope.value(1)});"]
    region = scope.region(lambda each: each.writable and each.space in ("global", "local"))
    if region and scope.pick([0, 1]):
        call = scope.pick(["atomic_inc({})", "atomic_xchg({}, gid)", "atomic_cmpxchg({}, sum, gid)"])
        return [f"sum += {call.format('&' + scope.element(region))};"]
    which = scope.between(0, len(ATOMICS) - 1)
    counter = f"counters[{which * COUNTERS} + {scope.index(COUNTERS)}]"
    return [scope.line(f"{ATOMICS[which]}(&{counter}, {scope.value(1)});", {RACE: "counters[0] += gid + 1;"})]


def floats(scope):
    """Whether these round once or twice is up to the compiler, which must choose the same for a twin."""
    if scope.between(0, 2):
        return None
    scope.choices.is_exact = False
    values = ", ".join(f"(gid * {scope.between(3, 99)} + {scope.value(1)}) % 999 * 0.37f" for _ in range(3))
    step = scope.pick(["real[zero] += real[1] * real[2 + zero];",
                       "real[0] = real[1 + zero] * real[2] - real[zero];",
                       "real[0] = fract(real[1] * real[2], &real[1 + zero]) + real[0];",
                       "real[zero] = mix(real[1], real[2], 0.25f) + mix(lid, gid, 2u);"])
    return [f"{{ float real[3] = {{{values}}};", f"  {step} sum += as_uint(real[0]); }}"]


# Statements that hold others.

def branch(scope):
    inner = scope.divergent()
    other = scope.pick([lambda: [], lambda: ["} else {", block(inner)],
                        lambda: [f"}} else if ({scope.condition()}) {{", block(inner)]])
    return [f"if ({scope.condition()}) {{", block(inner), *other(), "}"]


def loop_forms(counter, bound):
    return [(f"for (uint {counter} = 0; {counter} < {bound}; {counter}++) {{", "}"),
            (f"REPEAT({counter}, {bound}) {{", "}"),
            (f"{{ uint {counter} = -1; while (++{counter} < {bound}) {{", "} }"),
            (f"{{ uint {counter} = 0; do {{", f"}} while (++{counter} < {bound}); }}")]


def loop(scope):
    counter = scope.new_name("i")
    inner = scope.divergent().with_value(counter)
    opening, closing = scope.pick(loop_forms(counter, scope.pick(["2", "3 + zero", "lid % 4"])))
    jump = scope.pick([[], [f"    if ({inner.condition()}) {scope.pick(['break', 'continue'])};"]])
    return [opening, block(inner, 1), *jump, block(inner, 1), closing]


def switch(scope):
    inner, turns = scope.divergent(), scope.new_name("turns")
    # Seldom, since a jump into a loop can kill a driver's compiler.
    if scope.between(0, 9) == 0:
        return [f"{{ int {turns} = 2; switch (lid % 2) {{ case 0: do {{", block(inner, 1),
                "case 1:;", block(inner, 1), f"}} while (--{turns}); }} }}"]
    return [f"switch ({scope.value(1)} % 4) {{ case 0:;", block(inner, 1),
            scope.pick(["", "break; "]) + "case 2:;", block(inner, 1), "break; default: sum++; }"]


def jump_forward(scope):
    label = scope.new_name("skip")
    return [f"if ({scope.condition()}) goto {label};", block(scope.divergent()), f"{label}:;"]


def private_variable(scope):
    name, count, value = scope.new_name("own"), scope.between(2, 8), scope.value(1)
    words = [array(name, count, "private")]
    declaration, start, regions = scope.pick([
        (f"uint {name}[{count}]", f"= {{{value}, 1}};", words),
        (f"uint {name}[{count}]", f"; REPEAT(k, {count}) {name}[k] = k + {value};", words),
        (f"uint {name}[{count}]", f"; __builtin_memset({name}, 1, sizeof {name});", words),
        (f"uint {name}[2][3]", f"= {{{{{value}}}, {{2, lid}}}};", [array(f"{name}[lid % 2]", 3, "private")]),
        (f"uint {name}", f"= {value};", [array(f"(&{name})", 1, "private")]),
        (f"uint4 {name}", f"= (uint4)({value}, 1, lid, 3); {name}.zx += {name}.lo;",
         [Region(name + ".s{i}", 4, "private", is_indexed=False)]),
        (f"record {name}", f"= make_record({value});",
         [array(f"{name}.words", WORDS, "private"), Region(f"(&{name})->small[{{i}}]", 2, "private"),
          Region(name + ".lanes.s{i}", 2, "private", is_indexed=False)])])
    first = regions[0]
    return [scope.line(f"{{ {declaration} {start}", {MISSING_INITIALIZATION: f"{{ {declaration};"}),
            f"    {use(first.at('zero' if first.is_indexed else 0))}", block(scope.with_region(*regions), 3),
            f"    sum = sum * 31 + {' + 7u * '.join(scope.element(region) for region in regions)}; }}"]


def record_copy(scope):
    """Whole structs, with their padding, go through local memory."""
    name = scope.new_name("copy")
    return [f"{{ records[lid] = make_record({scope.value(1)}); records[lid].lanes.y ^= sum;",
            f"  record {name}[2] = {{records[lid], *(records + lid)}}; {name}[zero].tag++;",
            f"  sum += record_sum({name}[lid % 2]) + (records + lid)->small[sum % 2]; }}"]


def pointer_variable(scope):
    name, first = scope.new_name("p"), consecutive(scope)
    second = scope.region(lambda each: each.pointer and each.pointer_type == first.pointer_type)
    kind, one, other, condition = first.pointer_type, first.pointer, second.pointer, scope.condition()
    start = scope.pick([
        f"{kind}{name} = {condition} ? {one} : {other};",
        f"{kind}{name} = {one}; if ({condition}) {name} = {other};",
        f"{kind}{name} = {one} + 1; {name} -= 1 + zero;",
        # Even bare, NVIDIA's driver 580 miscompiles a constant table's address that has been an integer.
        f"{kind}{name} = ({kind})(({kind if first.space == 'constant' else 'size_t'}){one} + zero);",
        f"{kind}{name}_of[2] = {{{one} + zero, {other}}}, *{name} = {name}_of[lid % 2];",
        f"struct {{ int pad; {kind}to; }} {name}_box = {{zero, {one}}}; {kind}{name} = {name}_box.to;"])
    region = array(name, min(first.count, second.count), first.space, first.writable,
                   first.within | second.within)
    return [f"{{ {start}", block(scope.with_region(region)), f"    sum += {scope.element(region)}; }}"]


def helper_call(scope):
    name, region = scope.new_name(f"{scope.choices.name.removeprefix('test_')}_helper"), consecutive(scope)
    given = array("given", region.count, region.space, region.writable, region.within)
    inner = replace(scope, regions=(array("input", 250, "global", False), given, given),
                    values=("sum", "lid", "gid"), uniforms=UNIFORMS)
    parameters = ", ".join([f"{region.pointer_type}given", *(each.parameter for each in scope.shared)])
    arguments = ", ".join([region.pointer, *(each.name for each in scope.shared)])
    ending = scope.pick([[], [f"    if ({inner.condition()}) return sum + {inner.value(1)};"]])
    return Statement([f"sum = {name}(COMMON_ARGUMENTS, {arguments});"], function=[
        f"{scope.pick(['', 'static ', 'static inline '])}uint {name}(COMMON_PARAMETERS, {parameters}) {{",
        "    IDS;", block(inner, 3), *ending, "    return sum;", "}"])


# Statements that only a whole group may run.

def barrier_text(scope, shared):
    return scope.pick([f"barrier({shared.fence});", f"barrier({shared.fence});", "SYNC();"])


def shared_phase(scope):
    """Puts an array into another state, from one barrier to the next."""
    if not scope.owned():
        return None
    shared = scope.pick(scope.owned())
    own, word = shared.words_of(shared.state), scope.between(0, WORDS - 1)
    neighbour = shared.words_of(f"({shared.state} ^ 1)").at(word)
    state = scope.pick([READ, READ, READ, scope.pick(ATOMICS), scope.pick(PERMUTATIONS)])
    inner = scope.with_state(shared, state)
    opening = [scope.line(f"{own.at(word)} = {scope.value(1)} + gid;",
                          {RACE: f"{shared.words_of('0').at(word)} = gid;"})]
    if state == READ:
        opening += [scope.line(barrier_text(scope, shared), {MISSING_BARRIER: ""}), f"sum += {neighbour};"]
    else:
        opening += [barrier_text(scope, shared), *(atomic(inner) if state in ATOMICS else [])]
    return [*opening, block(inner), barrier_text(scope, shared)]


def conditional_phase(scope):
    """Only one branch has the barrier that opens the phase, and the one that closes it follows both."""
    condition, holds = scope.uniform_condition()
    phase = shared_phase(scope.reached_if(not holds))
    if not phase:
        return None
    return [f"if ({condition}) {{", block(scope.reached_if(holds), 1), "} else {",
            [Statement(phase[:-1])], "}", phase[-1]]


def uniform_branch(scope):
    condition, holds = scope.uniform_condition()
    other = scope.pick([lambda: [], lambda: ["} else {", block(scope.reached_if(not holds))]])
    return [f"if ({condition}) {{", block(scope.reached_if(holds)), *other(), "}"]


def uniform_loop(scope):
    counter, (text, value) = scope.new_name("i"), scope.uniform()
    extra = scope.between(0, 2)
    inner = replace(scope.with_value(counter), uniforms=(*scope.uniforms, (counter, 0)))
    inner = inner.reached_if(value + extra)
    opening, closing = scope.pick(loop_forms(counter, f"{text} + {extra}"))
    jump = scope.pick([[], [], [f"    if ({inner.uniform_condition()[0]}) break;"]])
    return [opening, block(inner), *jump, closing]


def uniform_switch(scope):
    text, value = scope.uniform()
    return [f"switch ({text} % 3) {{ case 0:;", block(scope.reached_if(value % 3 == 0), 1), "break; case 2:;",
            block(scope.reached_if(value % 3 == 2), 1), "}"]


def reduction(scope):
    plain = [each for each in scope.owned() if each.state == "lid"]
    if not plain:
        return None
    shared = scope.pick(plain)
    mine, other = (shared.words_of(item).at(0) for item in ("lid", "(lid + step)"))
    return [f"for (uint step = {GROUP // 2}; step; step /= 2) {{",
            scope.line(f"    barrier({shared.fence});", {MISSING_BARRIER: ""}),
            f"    if (lid < step) {mine} += {other};", "}", barrier_text(scope, shared)]


def group_copy(scope):
    flat = [each for each in scope.owned() if each.name in ("words", "tile")]
    if not flat:
        return None
    target, count = scope.pick(flat).name, scope.between(1, GROUP * WORDS)
    copy = f"async_work_group_copy({target}, input + group, {count}, 0)"
    return ["barrier(CLK_LOCAL_MEM_FENCE);", f"{{ event_t copied = {copy}; wait_group_events(1, &copied); }}",
            "barrier(CLK_LOCAL_MEM_FENCE);"]


SIMPLE = 5 * [assignment] + 2 * [sweep, atomic] + [swap, vector_access, bytes_access, floats, record_copy]
NESTING = 3 * [branch, private_variable] + 2 * [helper_call, pointer_variable] + [loop, switch, jump_forward]
WITH_BARRIERS = 4 * [shared_phase, conditional_phase, uniform_loop] + 2 * [uniform_branch] + [
    uniform_switch, reduction, group_copy]
