"""The commands and the code that the docs show."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SET_UP = "python3 -m venv .venv && .venv/bin/pip install"


def blocks(page, *kinds):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(rf"^```({'|'.join(kinds)})\n(.*?)^```", text, re.M | re.S)


def test_the_readme_and_the_python_page(lexspark, spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "examples", "jobs":
        (tmp_path / name).symlink_to(ROOT / name)
    env = os.environ | {"VIRTUAL_ENV": sys.prefix}

    def run(line):
        program, *args = shlex.split(line)
        if program == "lexspark":
            result = lexspark(*args)
            assert result.status == 0, (line, result.err)
            return result.out
        program = (
            Path(sys.executable).with_name("lexspark") if ".venv" in program else ROOT / program
        )
        return subprocess.run([program, *args], env=env, check=True, capture_output=True).stdout

    for kind, text in blocks("README.md", "sh", "console", "python") + blocks(
        "docs/python.md", "python"
    ):
        if kind == "python":
            exec(text, {"spark": spark})
        elif kind == "console":
            command, _, output = text.removeprefix("$ ").partition("\n")
            assert run(command) == output
        elif "bin/pytest" in text:
            assert text in (ROOT / ".ci/run").read_text()
        else:
            for line in text.splitlines():
                run(line.rpartition("&&")[2] if line.startswith(SET_UP) else line)
    assert "pomme de terre\tpotato\n" in (tmp_path / "glossary.tsv").read_text("utf-8")
    exports = {
        run(f"lexspark export {name} --format tsv") for name in ("lexicon", "store", "submitted")
    }
    assert len(exports) == 1


def test_the_method_page(monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(str(ROOT / "docs/method.md"), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 10) == (0, True)


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = page.read_text("utf-8")
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)(?!`)", text):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, (page, anchor)
