"""A golden test records what `acc2mncl` says and writes, in FILE.expected."""
import difflib
import shlex

from .tools import Failure, Settings, run


def targets(_path, _tools):
    return [None]


def transcript(path, options, shown, tools, output):
    words = [tools.program("acc2mncl"), *shlex.split(options), path.name]
    if "--emit-ir" not in options:
        words += ["-o", output]
    done = run(words, path.parent, must_succeed=False)
    if done.returncode not in (0, 1) or "Sanitizer" in done.stderr:
        raise Failure(f"acc2mncl exited {done.returncode}:\n{done.stderr}")
    if done.returncode != 0 and (output.exists() or done.stdout):
        raise Failure("acc2mncl failed, but left output")
    text = " ".join(["$ acc2mncl", *options.split(), path.name]) + "\n" + done.stderr + done.stdout
    if done.returncode != 0:
        return text + "exit 1\n"
    for pattern in shown:
        for file in sorted(output.glob(pattern)):
            text += f"==> {file.name} <==\n{file.read_text('utf-8', errors='backslashreplace')}"
    return text


def check(path, _target, tools, folder):
    settings = Settings(path)
    got = "".join(transcript(path, options, settings.words("show"), tools, folder / str(number))
                  for number, options in enumerate(settings.all("run") or [""]))
    got = got.replace(str(tools.build), "BUILD").replace(f"{path.parent}/", "")
    expected = path.with_name(path.name + ".expected")
    if tools.refresh:
        expected.write_text(got, "utf-8")
    wanted = expected.read_text("utf-8") if expected.exists() else ""
    if got != wanted:
        changes = difflib.unified_diff(wanted.splitlines(True), got.splitlines(True), "wanted", "got")
        raise Failure("`testsuite/run --refresh` would accept this change:\n" + "".join(changes))
