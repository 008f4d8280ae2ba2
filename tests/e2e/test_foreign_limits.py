"""CLBLAME_LIMITS: a program that works here is checked against the clinfo output of another device."""
import pytest

from assertions import assert_clean, assert_mentions, assert_warns
from harness import GPU, probe, sanitize

TINY = "Acme Tiny 100"
ROOMY = "Acme Roomy 900"
AMPLE = {
    "CL_DEVICE_TYPE": "CL_DEVICE_TYPE_GPU",
    "CL_DEVICE_VERSION": "OpenCL 1.2 Acme",
    "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS": 3,
    "CL_DEVICE_MAX_WORK_ITEM_SIZES": "1024 1024 64",
    "CL_DEVICE_MAX_WORK_GROUP_SIZE": 1024,
    "CL_DEVICE_GLOBAL_MEM_SIZE": 1 << 32,
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 1 << 30,
    "CL_DEVICE_IMAGE_SUPPORT": "CL_TRUE",
    "CL_DEVICE_IMAGE2D_MAX_HEIGHT": 65536,
    "CL_DEVICE_IMAGE2D_MAX_WIDTH": 65536,
    "CL_DEVICE_LOCAL_MEM_SIZE": 32768,
    "CL_DEVICE_MAX_CONSTANT_ARGS": 8,
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 65536,
    "CL_DEVICE_MAX_PARAMETER_SIZE": 1024,
}
LITTLE_LOCAL = {"CL_DEVICE_LOCAL_MEM_SIZE": 2048}
NEEDS_LOCAL = probe("local_memory", "fixed")


def clinfo_raw(devices):
    """What clinfo --raw prints for devices, each given by its name and where it differs from AMPLE."""
    lines = [f"{'#PLATFORMS':50}1", f"  {'CL_PLATFORM_NAME':48}Acme", "",
             f"[AC/*]    {'CL_PLATFORM_NAME':48}Acme", f"[AC/*]  {'#DEVICES':50}{len(devices)}"]
    for number, (name, differences) in enumerate(devices.items()):
        properties = {"CL_DEVICE_NAME": name} | AMPLE | differences
        lines += [f"[AC/{number}]    {key:48}{value}" for key, value in properties.items()]
    return "\n".join(lines) + "\n"


@pytest.fixture
def against(tmp_path):
    def environment(text):
        (tmp_path / "customer.txt").write_bytes(text.encode())
        return GPU | {"CLBLAME_LIMITS": tmp_path / "customer.txt"}

    return environment


def assert_warns_of_tiny(result, rule, source):
    assert assert_warns(result, rule, source)["device"] == TINY
    assert result.notices == []


@pytest.mark.parametrize("name, rule, limit, value", [
    ("local_memory", "local-memory", "CL_DEVICE_LOCAL_MEM_SIZE", 2048),
    ("far_write", "work-group-size", "CL_DEVICE_MAX_WORK_GROUP_SIZE", 32),
    ("buffer_size", "buffer-size", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", 500000),
    ("buffer_size", "memory-overcommit", "CL_DEVICE_GLOBAL_MEM_SIZE", 700000),
    ("constant_memory", "constant-memory", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 3000),
    ("image_size", "image-size", "CL_DEVICE_IMAGE2D_MAX_WIDTH", 2000),
    ("parameter_size", "kernel-arg", "CL_DEVICE_MAX_PARAMETER_SIZE", 40),
])
def test_a_limit_of_the_other_device(run, against, name, rule, limit, value):
    result = run(probe(name, "fixed"), against(clinfo_raw({TINY: {limit: value}})))
    assert_warns_of_tiny(result, rule, f"probes/{name}.c")
    assert_mentions(result, TINY, value)


def test_a_program_that_fits_the_other_device(run, against):
    assert_clean(run(NEEDS_LOCAL, against(clinfo_raw({ROOMY: {}}))))


@sanitize
def test_several_devices_can_be_narrowed_by_name(run, against):
    both = against(clinfo_raw({ROOMY: {}, TINY: LITTLE_LOCAL}))
    for narrowing in (None, "Tiny"):
        result = run(NEEDS_LOCAL, both | {"CLBLAME_LIMITS_DEVICE": narrowing})
        assert_warns_of_tiny(result, "local-memory", "probes/local_memory.c")
    assert_clean(run(NEEDS_LOCAL, both | {"CLBLAME_LIMITS_DEVICE": "Roomy"}))


def test_a_name_that_matches_no_device(run, against):
    result = run(NEEDS_LOCAL, against(clinfo_raw({TINY: LITTLE_LOCAL})) | {"CLBLAME_LIMITS_DEVICE": "Giant"})
    [notice] = result.notices
    assert "Giant" in notice
    assert_clean(result)


@pytest.mark.parametrize("paste", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text[text.index("[AC/0]"):],
    lambda text: "".join(f"\t  {line}\n" for line in text.splitlines()),
    lambda text: f"pat@laptop:~$ clinfo --raw\n{text}pat@laptop:~$ ",
], ids=["crlf", "bom", "indented", "prompt"])
def test_a_file_that_came_by_email(run, against, paste):
    result = run(NEEDS_LOCAL, against(paste(clinfo_raw({TINY: LITTLE_LOCAL}))))
    assert_warns_of_tiny(result, "local-memory", "probes/local_memory.c")


@pytest.mark.parametrize("text, copies, cause", [
    ("", 1, "empty"),
    (f"Number of platforms    1\n  Device Name    {TINY}\n  Local memory size    2048 (2KiB)\n", 1, "--raw"),
    ("x" * 1023 + "\n", 16 * 1024 + 1, "16"),
], ids=["nothing", "plain-clinfo", "huge"])
def test_a_file_that_cannot_be_used(run, against, tmp_path, text, copies, cause):
    result = run(NEEDS_LOCAL, against(text * copies))
    [notice] = result.notices
    assert cause in notice.replace(str(tmp_path), "")
    assert_clean(result)


def test_a_missing_file(run):
    result = run(NEEDS_LOCAL, GPU | {"CLBLAME_LIMITS": "absent.txt"})
    [notice] = result.notices
    assert "absent.txt" in notice
    assert_clean(result)
