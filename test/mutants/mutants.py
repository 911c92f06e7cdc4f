#!/usr/bin/env python3
"""Plants each fault of faults.ini in a scratch copy of the tree, and requires its test to fail."""

import argparse
import configparser
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LITERAL_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(//[^\n]*|/\*.*?\*/)""", re.DOTALL)


class Problem(Exception):
    """Why a fault does not count as caught."""


@dataclass
class Fault:
    name: str
    file: str
    text: str
    replacement: str
    test: str

    def planted(self, root: Path) -> str:
        """Returns the contents of the file with the fault in it."""
        if not (root / self.file).is_file():
            raise Problem(f"there is no {self.file}")
        source = (root / self.file).read_text(encoding="utf-8")
        # Comments become spaces, so that positions stay the same.
        code = LITERAL_OR_COMMENT.sub(lambda m: " " * len(m[0]) if m[1] else m[0], source)
        matches = list(re.finditer(r"\s+".join(map(re.escape, self.text.split())), code))
        if len(matches) != 1:
            raise Problem(f"its text occurs {len(matches)} times in {self.file}; update test/mutants/faults.ini")
        return source[: matches[0].start()] + self.replacement + source[matches[0].end() :]


def read_faults() -> dict[str, Fault]:
    table = configparser.ConfigParser(interpolation=None)
    table.read_string(Path(__file__).with_name("faults.ini").read_text(encoding="utf-8"))
    return {name: Fault(name, **table[name]) for name in table.sections()}


class Scratch:
    """A copy of the tree, with a build of its own."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.build = root / "build"
        self.passing: set[tuple[str, str]] = set()
        skipped = shutil.ignore_patterns("build*", ".git")
        shutil.copytree(ROOT, root, ignore=lambda folder, names: skipped(folder, names) if Path(folder) == ROOT else [])
        options = ["-Demulator=true", "-Dtests=enabled", "-Dbench=false", "-Dcuda=disabled", "-Ddefault_library=shared"]
        subprocess.run(["meson", "setup", *options, self.build, root], check=True, stdout=subprocess.DEVNULL)
        # A kernel's key covers the text of its files, so a cached kernel cannot hide a fault.
        cache = "test/kernel-cache"
        if (ROOT / "build-test" / cache).is_dir():
            shutil.copytree(ROOT / "build-test" / cache, self.build / cache)

    def shards(self, suite: str, test: str) -> list[str]:
        tests = json.loads((self.build / "meson-info/intro-tests.json").read_text(encoding="utf-8"))
        names = [t["name"] for t in tests if f"fpa:{suite}" in t["suite"]]
        return [name for name in names if re.fullmatch(re.escape(test) + r"(-\d+)?", name)]

    def run(self, suite: str, shard: str) -> tuple[str, str]:
        """Builds and runs one shard. Returns Meson's verdict, and what the shard printed."""
        log = self.build / "meson-logs/testlog.json"
        log.unlink(missing_ok=True)
        command = ["meson", "test", "-C", str(self.build), "--suite", suite, shard]
        meson = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if not log.exists():
            raise Problem(f"the build failed:\n{meson.stdout[-2000:]}{meson.stderr}")
        result = json.loads(log.read_text(encoding="utf-8"))
        return result["result"], result["stdout"] + result.get("stderr", "")

    def first_failure(self, suite: str, test: str) -> str:
        shards = self.shards(suite, test)
        if not shards:
            raise Problem(f"this build has no test {test} in the suite {suite}")
        for shard in shards:
            verdict, output = self.run(suite, shard)
            if verdict == "SKIP" or "cannot compile a kernel" in output:
                raise Problem(f"{shard} could not run:\n{output[-2000:]}")
            if verdict != "OK":
                return shard
        raise Problem(f"it survives {test} on the {suite} back end")

    def catch(self, fault: Fault) -> str:
        """Returns a shard that fails with the fault, and passes without it."""
        suite, test = fault.test.split()
        planted = fault.planted(self.root)
        path = self.root / fault.file
        original = path.read_bytes()
        path.write_text(planted, encoding="utf-8")
        try:
            shard = self.first_failure(suite, test)
        finally:
            path.write_bytes(original)
        if (suite, shard) not in self.passing and self.run(suite, shard)[0] != "OK":
            raise Problem(f"{shard} fails without the fault too")
        self.passing.add((suite, shard))
        return shard


def count_stale(faults: list[Fault]) -> int:
    stale = 0
    for fault in faults:
        try:
            fault.planted(ROOT)
        except Problem as problem:
            print(f"{fault.name}: FAILED: {problem}")
            stale += 1
    return stale


def count_uncaught(faults: list[Fault]) -> int:
    uncaught = 0
    with tempfile.TemporaryDirectory(prefix="fpa-mutants-") as folder:
        scratch = Scratch(Path(folder) / "fpa")
        for fault in faults:
            try:
                print(f"{fault.name}: caught by {scratch.catch(fault)}", flush=True)
            except Problem as problem:
                print(f"{fault.name}: FAILED: {problem}", flush=True)
                uncaught += 1
    return uncaught


def main() -> int:
    table = read_faults()
    parser = argparse.ArgumentParser(prog="./run mutants", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="by default, all of them")
    parser.add_argument("--list", action="store_true", help="print each fault's name and test")
    parser.add_argument("--check", action="store_true", help="only check that each fault's text is still found")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in table:
            parser.error(f"there is no fault '{name}'; try --list")
    faults = [table[name] for name in arguments.names or table]

    if arguments.list:
        print("\n".join(f"{fault.name:40} {fault.test}" for fault in faults))
        return 0
    # So that the scratch copy is removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    failed = count_stale(faults) if arguments.check else count_uncaught(faults)
    print(f"{len(faults) - failed} of {len(faults)} faults {'can be planted' if arguments.check else 'were caught'}")
    return 1 if failed or not faults else 0


if __name__ == "__main__":
    sys.exit(main())
