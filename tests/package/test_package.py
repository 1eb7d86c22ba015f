"""Projects that use tic as an engine does: installed, packaged or fetched, in paths with spaces and accents.

PYTHONPATH=../compiler python3 -m unittest test_package.Examples

FetchedCompiler builds all of tic again, so it is not among the default tests.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, ROOT

HEAT = "total heat 1500, centre 3.96\n"
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_SETTINGS_PATH": str(ROOT / "tests/compiler/vk_layer_settings.txt"),
}


def call(*command, status=0, env=None, cwd=None):
    """Gives all that the command wrote."""
    result = subprocess.run(
        list(map(str, command)),
        env=os.environ | (env or {}),
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode != status:
        raise AssertionError(f"{command} ended with {result.returncode}\n{result.stdout[-6000:]}")
    return result.stdout


class Consumer(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tic é ")))
        self.build = self.folder / "my build"

    def install(self):
        """Moves the tree after installing it."""
        call("cmake", "--install", BIN.parent, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "tic über")

    def make(self, source, *options, generator="Ninja"):
        call("cmake", "-S", source, "-B", self.build, "-G", generator, *options)
        return call("cmake", "--build", self.build)

    def make_example(self, name, prefix):
        self.make(prefix / "share/doc/tic/examples" / name, f"-DCMAKE_PREFIX_PATH={prefix}")


class Examples(Consumer):
    def test_the_c_program_is_one_executable(self):
        prefix = self.install()
        self.make_example("c_program", prefix)
        program = shutil.copy(self.build / "heat", self.folder)
        shutil.rmtree(self.build)
        shutil.rmtree(prefix)
        self.assertEqual(call(program), HEAT)

    def test_the_renderer_draws_a_fountain_with_validation_silent(self):
        self.make_example("vulkan_renderer", self.install())
        output = call(self.build / "fountain", self.folder / "last.ppm", env=VALIDATION)
        self.assertRegex(output, "Current Enables:.*SYNCHRONIZATION")
        self.assertNotRegex(output, "Validation (Error|Warning|Perf)|SYNC-HAZARD")
        levels, stops = re.search(r"at most (\d+) of 255, and by (\S+) stops", output).groups()
        self.assertLessEqual(int(levels), 3)
        self.assertLess(float(stops), 0.01)
        header, size = b"P6\n384 384\n255\n", 384
        pixels = (self.folder / "last.ppm").read_bytes().removeprefix(header)
        lit = [(k % size, k // size, pixels[3 * k + 1]) for k in range(size * size) if pixels[3 * k] > 150]
        self.assertGreater(len(lit), 8000)
        # No spark is below the floor, so only bloom lights this.
        self.assertGreater(pixels[3 * (360 * size + 155)], 20)
        # The fastest spark rises 2.1^2 / (2 * 1.5) from y = 0.75, and the floor is at 0.8.
        rows = [2 * (y + 0.5) / size - 1 for _, y, _ in lit]
        self.assertAlmostEqual(min(rows), 0.75 - 1.47, delta=0.04)
        self.assertAlmostEqual(max(rows), 0.8, delta=0.04)
        # The youngest, whose green is brightest, are at the nozzle's place in frame 299.
        youngest = [2 * x / size - 1 for x, _, green in lit if green >= 220]
        self.assertAlmostEqual(sum(youngest) / len(youngest), -0.193, delta=0.01)

    def test_a_bundle_runs_from_its_manifest_alone(self):
        self.make_example("without_runtime", self.install())
        program, bundle = self.build / "without_runtime", self.build / "smoothing.tic"
        output = call(program, bundle, env=VALIDATION)
        self.assertIn("peak 70, last sample 56\n", output)
        self.assertNotRegex(output, "Validation (Error|Warning)")
        self.assertIn("check failed", call(program, bundle, 5000, status=1))
        self.assertNotIn(" tic_", call("nm", program))

    def test_a_kernel_runs_natively(self):
        self.make_example("debugging", self.install())
        self.assertEqual(call(self.build / "drift"), "travelled 9\n")

    def test_pkg_config(self):
        prefix = self.install().rename(self.folder / "moved")
        example = ROOT / "examples/c_program"
        # pkg-config's output is split by a shell, so this path is a plain one.
        plain = Path(self.enterContext(tempfile.TemporaryDirectory()), "tic")
        plain.symlink_to(prefix)
        env = {"PKG_CONFIG_PATH": str(plain / "lib/pkgconfig"), "LD_LIBRARY_PATH": str(plain / "lib")}
        compiler = call("pkg-config", "--variable=compiler", "tic", env=env).strip()
        call(compiler, "build", example / "plate.tk", "--target", "cpu", "--embed", "-o", self.build)
        flags = call("pkg-config", "--cflags", "--libs", "tic", env=env).split()
        call(
            "gcc",
            example / "main.c",
            "plate_embedded.c",
            *self.build.glob("cpu/*.o"),
            "-I.",
            *flags,
            cwd=self.build,
        )
        self.assertEqual(call(self.build / "a.out", env=env), HEAT)


class Rebuilds(Consumer):
    def check_generator(self, generator):
        source = Path(shutil.copytree(ROOT / "testdata/package", self.folder / "mon jeu à 100%"))
        self.build = self.folder / "my 50% build"
        self.make(source, f"-DCMAKE_PREFIX_PATH={self.install()}", generator=generator)

        def rebuild():
            return call("cmake", "--build", self.build)

        def answers():
            return call(self.build / "game", self.build / "loose.tic").split()

        self.assertEqual(answers(), ["111", "211"])
        self.assertNotRegex(rebuild(), "Compiling|Building|Linking")

        (source / "shared é/tuning.h").write_text("constexpr int tuning = 2;\n")
        output = rebuild()
        self.assertEqual(output.count("Compiling the kernels"), 2)
        self.assertNotIn("main.cpp", output)
        self.assertEqual(answers(), ["112", "212"])
        self.assertNotRegex(rebuild(), "Compiling|Building|Linking")

        kernels = source / "answer.tk"
        kernels.write_text(kernels.read_text() + "Field<int> added;\n")
        self.assertIn("main.cpp", rebuild())
        (self.build / "linked.tic/manifest.json").unlink()
        rebuild()
        self.assertEqual(answers(), ["112", "212"])

    def test_ninja(self):
        self.check_generator("Ninja")

    def test_make(self):
        self.check_generator("Unix Makefiles")

    def test_each_configuration_has_its_own_bundle(self):
        shutil.copy(ROOT / "testdata/runtime/answer.tk", self.folder)
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\nfind_package(tic REQUIRED)\n"
            "tic_add_kernels(k SOURCE answer.tk TARGETS cpu EMBED OPTIONS $<$<CONFIG:Debug>:--debug>)\n"
            "get_target_property(bundle k TIC_BUNDLE)\ninstall(DIRECTORY ${bundle} DESTINATION .)\n"
        )
        self.make(self.folder, f"-DCMAKE_PREFIX_PATH={self.install()}", generator="Ninja Multi-Config")
        for config in ("Release", "Debug"):
            call("cmake", "--build", self.build, "--config", config)
        for config, flag in (("Release", "false"), ("Debug", "true")):
            call("cmake", "--install", self.build, "--config", config, "--prefix", self.folder / config)
            self.assertIn(f'"debug": {flag}', (self.folder / config / "k.tic/manifest.json").read_text())

    def test_an_editor_gets_the_flags_of_the_kernels_and_not_the_games(self):
        (self.folder / "k.tk").write_text(
            "#include <tic/lang.h>\n#include <tuning.h>\n"
            "#if defined(GAME) || defined(NDEBUG) || !defined(__TIC_DEBUG__)\n#error\n#endif\n"
            "static_assert(SIZE == 3 && tuning == 1);\n[[tic::kernel]] void k() {}\n"
        )
        shutil.copytree(ROOT / "testdata/package/shared é", self.folder / "shared é")
        options = (f"-DCMAKE_PREFIX_PATH={self.install()}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        for language in ("C", "CXX"):
            (self.folder / "CMakeLists.txt").write_text(
                f"cmake_minimum_required(VERSION 3.25)\nproject(p {language})\nfind_package(tic REQUIRED)\n"
                "add_compile_definitions(GAME)\n"
                'tic_add_kernels(k SOURCE k.tk TARGETS cpu DEFINES "SIZE=(1 + 2)"\n'
                '  INCLUDE_DIRECTORIES "shared é" OPTIONS $<$<CONFIG:Release>:--debug>)\n'
            )
            self.assertNotIn("for_editors", self.make(self.folder, *options, "-DCMAKE_BUILD_TYPE=Release"))
            (entry,) = json.loads((self.build / "compile_commands.json").read_text())
            self.assertEqual(entry["file"], str(self.folder / "k.tk"))
            flags = shlex.split(entry["command"])[1:]
            call("clang++-22", "-fsyntax-only", "-Werror", *flags[: flags.index("-o")], entry["file"])

    def test_a_wrong_call_is_named(self):
        prefix = f"-DCMAKE_PREFIX_PATH={self.install()}"
        for arguments, message in (
            ("k SOURCE k.tk", "needs SOURCE <file.tk> and TARGETS"),
            ("time SOURCE k.tk TARGETS cpu", "would hide the system's <time.h>"),
        ):
            (self.folder / "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.25)\nproject(p C)\nfind_package(tic 0.1 REQUIRED)\n"
                f"tic_add_kernels({arguments})\n"
            )
            self.assertIn(message, call("cmake", "-S", self.folder, "-B", self.build, prefix, status=1))


class Packages(Consumer):
    def package(self, generator, pattern):
        call("cpack", "-G", generator, "-B", self.folder, cwd=BIN.parent)
        [file] = self.folder.glob(pattern)
        return file

    def check_prefix(self, prefix):
        self.make_example("c_program", prefix)
        self.assertEqual(call(self.build / "heat"), HEAT)
        self.assertEqual(call(prefix / "bin/tic", "--version"), call(prefix / "bin/tic-aot", "--version"))
        for file in prefix.rglob("*"):
            if file.is_file():
                self.assertNotIn(f"{ROOT}/".encode(), file.read_bytes(), f"{file} names the checkout")

    def test_the_tarball(self):
        (self.folder / "unpacked").mkdir()
        call(
            "tar",
            "xf",
            self.package("TGZ", "*.tar.gz"),
            "--strip-components=1",
            "-C",
            self.folder / "unpacked",
        )
        self.check_prefix(self.folder / "unpacked")

    def test_the_debian_package_keeps_to_its_prefix(self):
        package, root = self.package("DEB", "tic-aot_*.deb"), self.folder / "root"
        call("dpkg-deb", "--extract", package, root)
        outside = sorted(str(path.relative_to(root)) for path in root.glob("usr/**/*"))
        self.assertEqual(outside, ["usr/bin", "usr/bin/tic-aot", "usr/bin/tic-run"])
        self.assertRegex(call("dpkg-deb", "--field", package, "Depends"), "libclang-cpp22")
        self.check_prefix(root / "opt/tic")

    def test_a_system_prefix_gets_no_program_named_tic(self):
        for prefix in ("/usr", "/usr/local"):
            call("cmake", "--install", BIN.parent, "--prefix", prefix, env={"DESTDIR": str(self.folder)})
            self.assertCountEqual(os.listdir(f"{self.folder}{prefix}/bin"), ["tic-aot", "tic-run"])


class Fetching(Consumer):
    def fetch_and_run(self, *options):
        repository = self.folder / "dépôt git"
        shutil.copytree(
            ROOT,
            repository,
            ignore=lambda folder, names: [
                n for n in names if Path(folder) == ROOT and n.startswith((".git", "build"))
            ],
        )
        for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "tic")):
            call("git", "-c", "user.name=tic", "-c", "user.email=tic@example.com", *command, cwd=repository)
        self.make(repository / "examples/c_program", f"-DTIC_GIT_URL=file://{repository}", *options)
        self.assertEqual(call(self.build / "heat"), HEAT)


class FetchedRuntime(Fetching):
    def test_it_builds_without_llvm_in_a_tree_without_exceptions(self):
        self.fetch_and_run(
            f"-DTIC_HOST_COMPILER={BIN / 'tic'}",
            "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti",
            # Optimising would take most of the test's time.
            "-DCMAKE_BUILD_TYPE=Debug",
            "-DCMAKE_CXX_FLAGS_DEBUG=-O0",
            "-DTIC_WITH_VULKAN=OFF",
            "-DTIC_WITH_OPENGL=OFF",
        )
        self.assertNotIn("LLVM_CONFIG", (self.build / "CMakeCache.txt").read_text())


class FetchedCompiler(Fetching):
    def test_it_builds_with_the_projects_own_compiler(self):
        self.fetch_and_run()
