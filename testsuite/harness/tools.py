"""What every kind of test needs: the programs under test, and the settings in a test's comment."""
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE_SUFFIXES = {".c", ".f", ".f90"}
SECONDS_BEFORE_A_HANG = 900


class Failure(Exception):
    pass


def run(words, folder, variables=None, must_succeed=True):
    words = [str(word) for word in words]
    try:
        done = subprocess.run(words, cwd=folder, env={**os.environ, **(variables or {})},
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                              errors="backslashreplace", timeout=SECONDS_BEFORE_A_HANG)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if must_succeed and done.returncode != 0:
        said = (done.stdout[-2000:] + done.stderr[-4000:]).strip()
        raise Failure(f"{Path(words[0]).name} exited {done.returncode}:\n{said}")
    return done


@dataclass
class Tools:
    build: Path
    flags: list
    launcher: list
    refresh: bool = False

    @staticmethod
    def add_options(parser):
        parser.add_argument("--target", action="append", help="repeatable; default: all")
        parser.add_argument("--build", type=Path, default=ROOT / "build")
        parser.add_argument("--flags", default="", help="more options for the wrappers")
        parser.add_argument("--launcher", default="", help="such as 'mpirun -n 2'")

    @classmethod
    def from_options(cls, options):
        return cls(options.build.resolve(), shlex.split(options.flags), shlex.split(options.launcher))

    def program(self, name):
        return self.build / "bin" / name

    @cached_property
    def targets(self):
        """All but the variants, which are listed indented."""
        listing = run([self.program("acc2mncl"), "--list-targets"], ROOT).stdout
        return re.findall(r"^\S+", listing, re.MULTILINE)


class Settings:
    """The `name: value` and `name on TARGETS: value` lines of a file's first comment."""

    COMMENT = re.compile(r"/\*(.*?)\*/|<!--(.*?)-->|((?:[!#cC*][^\n]*\n)+)", re.DOTALL)

    def __init__(self, path, target=None):
        found = self.COMMENT.match(path.read_text("utf-8-sig", errors="replace"))
        self.comment = found[found.lastindex] if found else ""
        self.target = target

    def all(self, name):
        pattern = rf"(?:^(?:[cC] )?[!#*\s]*|\. ){name}(?: on ([\w -]+))?:(.*)"
        lines = re.findall(pattern, self.comment, re.MULTILINE)
        return [value.strip() for only, value in lines if not only or self.target in only.split()]

    def words(self, name):
        return " ".join(self.all(name)).split()
