"""Installs clblame as a user would, into temporary folders, and then uses it with the sources gone."""
import os
import shlex
import shutil
import subprocess

import pytest

from harness import BUILD, ROOT, line_of
from e2e.launcher.launching import clblame, headlines, probe

BINARIES = ["bin/clblame", "lib/libclblame.so", "libexec/clblame/clblame-rewriter"]
FILES = {*BINARIES, "include/clblame.h", "lib/pkgconfig/clblame.pc", "share/man/man1/clblame.1",
         "share/bash-completion/completions/clblame", "share/zsh/site-functions/_clblame"}
# What a make around the tests, or the user's shell, would pass on.
OUTSIDE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "PREFIX", "DESTDIR", "SANITIZE")

pytestmark = [pytest.mark.allows("device-fault"), pytest.mark.allows("out-of-bounds")]


def call(*command, cwd=None, env=None, succeeds=True):
    kept = {name: value for name, value in os.environ.items() if name not in OUTSIDE}
    done = subprocess.run([str(part) for part in command], cwd=cwd, env=kept | (env or {}), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=900)
    assert (done.returncode == 0) == succeeds, done.stdout[-2000:]
    return done.stdout


def make_as_built(*arguments, **options):
    """Runs make on the build that the other tests use, without touching it."""
    return call("make", "--assume-old=all", f"BUILD={os.path.relpath(BUILD, ROOT)}", *arguments, cwd=ROOT,
                **options)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def assert_blames(folder, prefix):
    """Asserts that the tree finds a faulty launch, and with --bounds the kernel's line."""
    options = {"command": prefix / "bin/clblame", "env": {"XDG_CACHE_HOME": folder / "cache"}}
    culprit = f"far_write.c:{line_of('probes/far_write.c', 'culprit')}\n"
    plain = clblame(folder, probe("far_write"), **options)
    assert headlines(plain.stderr) == ["error[device-fault]"] and culprit in plain.stderr, plain.stderr
    checked = clblame(folder, "--bounds", probe("far_write"), **options)
    assert headlines(checked.stderr) == ["error[out-of-bounds]"] and culprit in checked.stderr, checked.stderr
    assert "at far_write.c:9: out[offset + get_global_id(0)]" in checked.stderr


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository with the sources as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("origin") / "clblame"
    shutil.copytree(ROOT, folder, symlinks=True,
                    ignore=shutil.ignore_patterns(".git", ".carry", "build", "build-*", "__pycache__"))
    call("git", "init", "--quiet", cwd=folder)
    call("git", "add", "--all", cwd=folder)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false",
         "commit", "--quiet", "--message=sources", cwd=folder)
    return folder


def build_and_move(folder, checkout, compiler, optimisation):
    """Installs from a checkout, removes it, moves the tree, and returns the tree's new place."""
    prefix = folder / "first prefix"
    log = call("make", "-j2", "install", f"PREFIX={prefix}", f"CC={compiler}", "WERROR=-Werror", cwd=checkout,
               env={"CFLAGS": f"{optimisation} -frecord-gcc-switches", "CPPFLAGS": "-DFROM_THE_USER",
                    "LDFLAGS": "-Wl,--build-id=0xc1b1a3e0"})
    steps = [line for line in log.replace("\\\n", " ").splitlines() if " -o " in line]
    assert len(steps) > 100 and all(step.startswith(f"{compiler} ") for step in steps)
    assert all("-DFROM_THE_USER" in step and optimisation in step for step in steps if " -c " in step)
    for binary in BINARIES:
        described = call("readelf", "--notes", "--sections", "--wide", prefix / binary)
        assert "Build ID: c1b1a3e0" in described and ".GCC.command.line" in described
    if (checkout / ".git").exists():
        assert call("git", "status", "--porcelain", cwd=checkout) == ""
    shutil.rmtree(checkout)
    assert files_under(prefix) == FILES
    return prefix.rename(folder / "moved: it's here")


@pytest.mark.slow
def test_from_a_clone_with_clang(tmp_path, repository):
    call("git", "clone", "--quiet", repository, tmp_path / "my clone")
    assert_blames(tmp_path, build_and_move(tmp_path, tmp_path / "my clone", "clang", "-O0"))


@pytest.fixture
def unpacked(tmp_path, repository):
    call("make", "dist", f"PACKAGE_FOLDER={tmp_path}", cwd=repository)
    [archive] = tmp_path.glob("clblame-*.tar.gz")
    call("tar", "-xzf", archive, cwd=tmp_path)
    return tmp_path / archive.name.removesuffix(".tar.gz")


def test_the_archive_holds_the_sources(unpacked, repository):
    assert files_under(unpacked) == set(call("git", "ls-files", "-z", cwd=repository).split("\0")[:-1])
    assert "not a git clone" in call("make", "dist", cwd=unpacked, succeeds=False)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_from_the_archive_optimised(tmp_path, unpacked, compiler):
    assert_blames(tmp_path, build_and_move(tmp_path, unpacked, compiler, "-O3"))


def test_from_the_debian_package(tmp_path):
    make_as_built("deb", f"PACKAGE_FOLDER={tmp_path}")
    [package] = tmp_path.glob("clblame_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6", "libclang1-", "libclang-common-"))
    assert all(" root/root " in line for line in call("dpkg-deb", "--contents", package).splitlines())

    # A root and a database of its own: the machine's packages are left alone.
    root, database = tmp_path / "root", tmp_path / "database"
    (database / "updates").mkdir(parents=True)
    (database / "status").touch()
    root.mkdir()
    dpkg = ["dpkg", f"--instdir={root}", f"--admindir={database}", "--log=/dev/null", "--path-include=*",
            "--force-depends,not-root,bad-path"]
    call(*dpkg, "--install", package)
    package.unlink()
    assert files_under(root / "usr") >= {*BINARIES, "share/man/man1/clblame.1.gz",
                                         "share/doc/clblame/copyright",
                                         "share/zsh/vendor-completions/_clblame"}
    assert_blames(tmp_path, root / "usr")
    call(*dpkg, "--purge", "clblame")
    assert files_under(root) == set()


def test_staging_and_uninstalling(tmp_path):
    stage = tmp_path / "the \"stage\" & `more`"
    paths = [f"DESTDIR={stage}", "PREFIX=/opt/my tools"]
    (stage / "opt/my tools/bin").mkdir(parents=True)
    (stage / "opt/my tools/bin/other").touch()
    make_as_built("install", *paths)
    assert files_under(stage) == {f"opt/my tools/{name}" for name in FILES | {"bin/other"}}
    make_as_built("uninstall", *paths)
    assert files_under(stage) == {"opt/my tools/bin/other"}
    assert not (stage / "opt/my tools/libexec/clblame").exists()


def test_a_tilde_that_the_shell_left(tmp_path):
    make_as_built("install", "PREFIX=~/.local", env={"HOME": str(tmp_path)})
    assert files_under(tmp_path / ".local") == FILES


def test_a_build_without_the_rewriter(tmp_path):
    for name in ("clblame", "libclblame.so", "share"):
        (tmp_path / name).symlink_to(BUILD / name)
    said = make_as_built("install", f"BUILD={tmp_path}", f"PREFIX={tmp_path}/tree")
    assert "--bounds will not work" in said
    assert files_under(tmp_path / "tree") == FILES - {"libexec/clblame/clblame-rewriter"}
    result = clblame(tmp_path, "--bounds", probe("far_write"), "fixed", command=tmp_path / "tree/bin/clblame")
    assert result.returncode == 0 and "install libclang" in result.stderr


def test_pkg_config_finds_a_moved_header(tmp_path):
    make_as_built("install", f"PREFIX={tmp_path}/first")
    prefix = (tmp_path / "first").rename(tmp_path / "my tools")
    env = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    version = call("pkg-config", "--modversion", "clblame", env=env)
    assert call(prefix / "bin/clblame", "--version") == f"clblame {version}"
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", "clblame", env=env))
    (tmp_path / "user.c").write_text('#include <clblame.h>\nint main(void) { clblame_phase("start"); }\n')
    assert "my tools" in call("cc", "-H", "user.c", *flags, "-o", "user", cwd=tmp_path)
    assert call(tmp_path / "user") == ""
