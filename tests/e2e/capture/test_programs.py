"""Sources, options, included files, linked programs and binaries."""
import shutil
import subprocess

import pytest

from harness import BUILD

KERNEL = "kernel void work(global uint *out) { out[get_global_id(0)] += %s; }\n"


def write_all(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def given(capture, source, options=None):
    return capture("programs", "given", env={"STAGE_SOURCE": source, "STAGE_OPTIONS": options})


def test_source_and_options_stay_text(capture):
    source = '/* "\\ \xe9 %s %n */\r\n' + KERNEL % "STEP"
    captured = given(capture, source, "-DSTEP=9 -DNOISE=*/%s%n\\??/\xe9);abort();//")
    assert (captured.folder / "kernel.cl").read_bytes() == source.encode()
    captured.assert_faithful()
    code = (captured.folder / "replay.c").read_text()
    assert r'"-DSTEP=9 -DNOISE=*/%s%n\\\?\?/\303\251);abort();//"' in code


def test_names_from_the_program_stay_comments(capture, tmp_path):
    """A stripped program's frames are named after its file."""
    odd = tmp_path / "a*" / "*\n#error ??\\"
    odd.parent.mkdir()
    shutil.copy(BUILD / "tests" / "e2e" / "capture" / "programs", odd)
    subprocess.run(["strip", odd], check=True)
    captured = capture(str(odd), "given", env={"CLBLAME_LOG": "stderr"})
    captured.assert_faithful()
    assert "#error" in (captured.folder / "replay.c").read_text()
    assert "\\x0a#error" in captured.readme


@pytest.mark.sanitize
def test_included_files_come_along(capture, tmp_path):
    tree = tmp_path / "tree"
    write_all(tree, {
        "one/same.h": '#pragma once\n#include "../two/same.h"\n#include "same.h"\nconstant int a = B + 1;\n',
        "two/same.h": "#define B 20\n",
        "three/angled.h": "#include <same.h>\n#define C 300\n",
        "odd name's.h": "#define D 4000\n",
        "secret.h": "#error not included\n",
    })
    source = (f'#include "same.h"\n  /* first */ # include<angled.h> // why\n'
              f'#include "{tree}/odd name\'s.h"\n'
              f'/*\n#include "{tree}/secret.h"\n*/\n' + KERNEL % "a + C + D + __LINE__")
    captured = given(capture, source, f"-I {tree}/one -I../tree/three")
    shutil.rmtree(tree)
    captured.assert_faithful()
    assert captured.gaps == []
    assert sorted(path.name for path in captured.folder.glob("include-*")) == [
        "include-1-same.h", "include-2-angled.h", "include-3-odd_name_s.h", "include-4-same.h"]
    assert f"{tree}/two/same.h" in captured.readme


def test_includes_that_cannot_be_followed_are_named(capture, tmp_path):
    write_all(tmp_path, {"tree/step.h": "#define STEP 2\n"})
    source = '#define NAME "step.h"\n#include NAME\n#if 0\n#include <absent.h>\n#endif\n' + KERNEL % "STEP"
    captured = given(capture, source, f"-I {tmp_path}/tree")
    computed, absent = captured.gaps
    assert "#include NAME in kernel.cl" in computed
    assert "<absent.h>" in absent and "not found" in absent
    captured.assert_faithful()


def test_compiled_and_linked(capture):
    captured = capture("programs", "linked")
    captured.assert_faithful()
    assert captured.gaps == []
    assert "#define STEP 3" in (captured.folder / "header-1.h").read_text()
    assert len(list(captured.folder.glob("source-*.cl"))) == 2


@pytest.mark.sanitize
def test_a_binary(capture):
    captured = capture("programs", "binary")
    captured.assert_faithful()
    [gap] = captured.gaps
    assert "needs the same device and driver" in gap
    assert not list(captured.folder.glob("*.cl"))
