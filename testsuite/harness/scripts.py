"""A script test runs in an empty folder and stops at its first failing command."""
import os
import shlex

from .tools import ROOT, run


def targets(_path, _tools):
    return [None]


def check(path, _target, tools, folder):
    work = folder / "work"
    work.mkdir()
    run(["bash", "-Eeuo", "pipefail", path], work, {
        "BASH_ENV": str(ROOT / "testsuite/harness/prelude.sh"),
        "PATH": f"{tools.build}/bin:{os.environ['PATH']}",
        "ROOT": str(ROOT),
        "BUILD": str(tools.build),
        "HERE": str(path.parent),
        "TARGETS": " ".join(tools.targets),
        "FLAGS": shlex.join(tools.flags),
        "ACC2MNCL_CACHE": str(folder / "cache"),
    })
