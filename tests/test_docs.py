"""The manual's examples run, and so do those in docstrings."""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from baserate.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT / "app").with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "app").rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


def pages_with(marker):
    return pytest.mark.parametrize(
        "page",
        [page for page in PAGES if marker in page.read_text("utf-8")],
        ids=lambda page: page.name,
    )


@pages_with("```console")
def test_commands_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    text = page.read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"```csv (\S+)\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(content, "utf-8")
    for command, shown in re.findall(r"^\$ baserate (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE):
        assert main(shlex.split(command)) == 0
        printed = " ".join(capsys.readouterr().out.split())
        assert [line for line in shown.splitlines() if line not in printed] == []


@pages_with("```pycon")
def test_python_examples(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(import_module(name))
    assert attempted > failed == 0


@pages_with("](")
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
