"""A program is built for a target and run. It must print what its serial build prints."""
import json
import math
import re
import shlex
from types import SimpleNamespace

from .tools import ROOT, Failure, Settings, run

# Their dialect cannot express many kernels, so a test runs there only if it asks to.
RESTRICTED_TARGETS = ["mncore2"]
LEAKS = ROOT / "testsuite/harness/leaks.supp"


def targets(path, tools):
    is_ours = ROOT / "testsuite" in path.parents
    usual = [target for target in tools.targets if not (is_ours and target in RESTRICTED_TARGETS)]
    return Settings(path).words("targets") or usual


def same_value(wanted, got, tolerance):
    if wanted == got or re.fullmatch(r"-?\d+", wanted):
        return wanted == got
    try:
        return math.isclose(float(wanted), float(got), rel_tol=tolerance)
    except ValueError:
        return False


def compare(wanted, got, tolerance):
    for place, (expected, actual) in enumerate(zip(wanted, got), 1):
        if not same_value(expected, actual, tolerance):
            raise Failure(f"value {place} is {actual}, not {expected}")
    if len(wanted) != len(got):
        raise Failure(f"printed {len(got)} values, not {len(wanted)}")


def require_texts(texts, output):
    for text in texts:
        if text not in output:
            raise Failure(f"expected '{text}' in:\n{output}")


def check_statistics(path, settings, said):
    try:
        text = path.read_text()
        figures = vars(json.loads(text, object_hook=lambda fields: SimpleNamespace(**fields)))
    except (OSError, ValueError) as error:
        raise Failure(f"no usable statistics: {error}") from error
    assertions = settings.all("stats")
    if not {settings.target, "all"} & set(settings.words("may run on the host")):
        assertions.append("host_launches == 0")
    for assertion in assertions:
        if not eval(assertion, {}, figures):
            raise Failure(f"'{assertion}' is false of {' '.join(text.split())}\n{said[-2000:]}")


class Program:
    def __init__(self, path, target, folder):
        self.settings = Settings(path, target)
        self.sources = [path.parent / name for name in self.settings.words("sources")] + [path]
        self.is_fortran = any(source.suffix not in (".c", ".cl") for source in self.sources)
        self.flags = shlex.split(" ".join(self.settings.all("flags")))
        self.folder = folder

    def build(self, compiler, flags, name):
        return run([compiler, "-O2", *flags, *self.sources, "-o", name, "-lm"], self.folder)

    def expected_output(self):
        """None if the program checks itself."""
        if self.settings.all("prints"):
            return self.settings.words("prints")
        if "self-checking" in self.settings.comment.lower():
            return None
        ours = re.compile(r"--(size|info|mpi|require-offload)")
        flags = [flag for flag in self.flags if not ours.match(flag)]
        self.build("gfortran" if self.is_fortran else "gcc", ["-w", *flags], "serial")
        printed = run(["./serial"], self.folder).stdout.split()
        if not printed:
            raise Failure("it prints nothing, and its comment does not call it self-checking")
        return printed


def check(path, target, tools, folder):
    """Returns what the build and the run wrote to the standard error."""
    program = Program(path, target, folder)
    settings = program.settings
    wrapper = tools.program("acc2mncl-fc" if program.is_fortran else "acc2mncl-cc")
    built = program.build(wrapper, [f"--target={target}", *tools.flags, *program.flags], "offloaded")
    require_texts(settings.all("compiler says"), built.stderr)

    variables = dict(word.split("=", 1) for word in settings.words("environment"))
    variables["ACC2MNCL_STATS"] = str(folder / "stats.json")
    variables["ACC2MNCL_CACHE"] = str(folder / "cache")
    variables["LSAN_OPTIONS"] = f"malloc_context_size=2:suppressions='{LEAKS}'"
    launcher = tools.launcher or settings.words("launcher")
    errors = settings.all("fails with")
    done = run([*launcher, "./offloaded"], folder, variables, must_succeed=not errors)
    said = built.stderr + done.stderr
    if errors:
        require_texts(errors, done.stderr)
        if done.returncode <= 0:
            raise Failure(f"it should have exited with an error, but its status is {done.returncode}")
    else:
        wanted, tolerance = program.expected_output(), settings.words("tolerance") or ["1e-9"]
        if wanted is not None:
            compare(wanted, done.stdout.split(), float(tolerance[-1]))
        check_statistics(folder / "stats.json", settings, said)
    return said
