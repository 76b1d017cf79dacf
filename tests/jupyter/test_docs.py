import re

import pytest

from tests.kernels import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"(?ms)^```(?:rust|glsl)\n(.*?)^```", page.read_text())


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_draw_healthy_pictures(kernel, page):
    for example in examples(page):
        result = kernel.run(example)
        assert not result.stream("stderr") and not any("Note:" in data["text/plain"] for data in result.data)


def test_the_readme_quotes_its_trace_as_it_is(kernel):
    line, quoted = re.search(r"(?s)`(%trace .*?)`.*?```text\n(.*?)\n```", PAGES[0].read_text()).groups()
    kernel.run(examples(PAGES[0])[0])
    assert kernel.run(line).text == quoted


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, _, heading in (link.partition("#") for link in re.findall(r"\]\((?!https:)(.*?)\)", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists()
        assert not heading or f"# {heading.replace('-', ' ')}\n" in re.sub("[`?]", "", target.read_text().lower())
