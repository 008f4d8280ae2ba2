"""The rewriter's list of sites: each has its exact bytes, kind, address space and function."""
import pytest

from e2e.bounds.rewriter import output_of

HEAD = """typedef struct { int a; float b[4]; } pair;
constant int table[2] = {1, 2};
pair make(void);
kernel void k(global float4 *v, global float3 *t, global pair *s, global int *g, local int *l, global half *h,
              read_only image2d_t image, int i) {
    local int shared; int own[4]; float4 w; pair both;
"""
# Each use of a pointer or an index is itself a read of private memory, which one test covers.
PARAMETER_READS = {f"read private 0-7 {name}" for name in "vtsglh"} | {"read private 0-3 i"}


@pytest.mark.parametrize("statement, expected", [
    ("g[i] = 0", ["write global 0-3 g[i]"]),
    ("*g += l[1]", ["read-write global 0-3 *g", "read local 0-3 l[1]"]),
    ("--s->b[i]", ["read-write global 0-3 s->b[i]"]),
    ("both = s[1]", ["write private 0-19 both", "read global 0-19 s[1]"]),
    ("shared = own[2]", ["write local 0-3 shared", "read private 0-3 own[2]"]),
    ("both.a = table[1]", ["write private 0-3 both.a", "read constant 0-3 table[1]"]),
    ("int set[3] = {0}, unset", ["write private 0-11 set"]),
    ("v[0].xz = w.s32", ["write global 0-3,8-11 v[0]", "read private 8-15 w"]),
    ("v->odd = 0", ["write global 4-7,12-15 v->odd"]),
    ("(v[i].hi).y *= 2", ["read-write global 12-15 v[i]"]),
    ("v[0].wzy.even = 0", ["write global 4-7,12-15 v[0]"]),
    ("t[0].hi = 0", ["write global 8-11 t[0]"]),
    ("v[0][2]++", ["read-write global 8-11 v[0]"]),
    ("v[0][i] = v[1].xw[i]", ["write global 0-3 v[0][i]", "read global within 0-3,12-15 v[1]"]),
    ("(void)&g[3]; (void)&shared; (void)sizeof g[3]; (void)s->b; (void)make().a", []),
    ("get_image_width(image)", []),
    ("atomic_inc(&shared)", ["atomic local 0-3 atomic_inc(&shared)"]),
    ("vstore3((int3)0, 1, g)", ["write global 0-11 vstore3((int3)0, 1, g)"]),
    ("vloada_half3(0, h)", ["read global 0-5 vloada_half3(0, h)"]),
    ("frexp(1.f, own)", ["write private 0-3 frexp(1.f, own)"]),
    ("async_work_group_copy(l, g, 4, 0)", ["write local each 0-3 async_work_group_copy(l, g, 4, 0)",
                                           "read global each 0-3 async_work_group_copy(l, g, 4, 0)"]),
    ("barrier(CLK_LOCAL_MEM_FENCE)", ["barrier barrier(CLK_LOCAL_MEM_FENCE)"]),
])
def test_sites_of_a_statement(statement, expected):
    lines = output_of(f"{HEAD}{statement}; }}", "--list-sites").splitlines()
    sites = [line.removeprefix("<source>:7: k: ") for line in lines]
    assert [site for site in sites if site not in PARAMETER_READS] == expected + ["exit }"]


def test_sites_have_their_function_and_only_kernels_have_exits():
    source = """int get(global int p[], int i) { return p[i]; }
        int unreached(global int *p) { return *p; }
        kernel void k(global int *g) {
            if (get(g, INDEX))
                return;
        }"""
    assert output_of(source, "--list-sites", options="-DINDEX=2").splitlines() == [
        "<source>:1: get: read global 0-3 p[i]",
        "<source>:1: get: read private 0-7 p",
        "<source>:1: get: read private 0-3 i",
        "<source>:4: k: read private 0-7 g",
        "<source>:5: k: exit return",
        "<source>:6: k: exit }"]


def test_bounds_leaves_out_the_sites_that_cannot_be_out_of_bounds():
    source = f"{HEAD}shared = own[3] + both.a + w.x;\nown[4] += own[i]; barrier(0); }}"
    assert output_of(source, "--list-checks").splitlines() == [
        "<source>:8: k: read-write", "<source>:8: k: read"]
