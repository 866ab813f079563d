"""Runs the manual's examples, and follows its links."""

import doctest
import re
import shlex

import pytest

from tests.support import ROOT, run

PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "ksy/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TRANSCRIPTS = [
    pytest.param(command, shown, id=command)
    for page in PAGES
    for command, shown in re.findall(
        r"^\$ softgpu-ksy (.*)\n((?:(?!\$ |```).*\n)*)", page.read_text(), re.MULTILINE
    )
]


@pytest.fixture(autouse=True)
def in_the_clone(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(("command", "shown"), TRANSCRIPTS)
def test_a_command_prints_what_the_manual_shows(command, shown):
    assert run(*shlex.split(command)).out.strip() == shown.strip()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```pycon" in page.read_text()], ids=lambda page: page.name
)
def test_the_python_examples(page):
    result = doctest.testfile(str(page), module_relative=False)
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
