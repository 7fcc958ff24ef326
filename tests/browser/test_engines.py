"""Other browsers than today's Chromium. README.md names the oldest."""

import re

import pytest
from playwright.sync_api import expect

from chalknet import folders
from engines import ENGINES, walk

# What Chrome 109, Firefox 121 or Safari 16 lacks, and neither the bundler nor the type check would notice.
TOO_NEW = {
    "css": r"color-mix\(|light-dark\(|\bokl(ch|ab)\(|\(from |subgrid|@(scope|property|starting-style)|:popover|\bzoom:"
    r"|anchor-name|position-area|field-sizing|\b(round|mod|rem)\(|\dr?lh\b|:nth-[a-z-]+\([^)]* of |:user-(in)?valid",
    "js": r"\(\?<[=!]|AbortSignal\.any|URL\.(canParse|parse)\(|(show|hide|toggle)Popover|popover[tT]arget"
    r"|OffscreenCanvas|checkVisibility|requestIdleCallback|startViewTransition|computedStyleMap|CompressionStream"
    r"|Intl\.Segmenter",
}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_lecture_and_a_students_answer_in_another_engine(server, engine):
    run = server.run()
    body = {"count": 1, "asks": "forward", "numbers": "own"}
    made = server.http.post(f"{run.path}/practice", json=body, headers=run.auth).json()
    with ENGINES[engine]() as window:
        walk(window, f"{server.url}/")
        window.open(f"{server.url}/p/{made['id']}")
        window.wait("document.activeElement.name === 'output:2'")
        window.press("7\ue007")
        window.wait("!!$('.box.wrong')")
        assert window.value("faults") == []


@pytest.mark.parametrize("kind", TOO_NEW)
def test_the_bundles_use_nothing_newer_than_the_oldest_browsers(kind):
    for entry in ("app", "practice"):
        bundle = (folders.STATIC / f"{entry}.{kind}").read_text("utf-8")
        assert [found[0] for found in re.finditer(TOO_NEW[kind], bundle)] == [], entry


def test_the_page_works_without_the_array_methods_that_chrome_109_lacks(visit):
    you = visit(None)
    you.page.add_init_script(
        """for (const name of ["toSorted", "toReversed", "toSpliced", "with"]) {
            delete Array.prototype[name];
            delete Object.getPrototypeOf(Uint8Array.prototype)[name];
        }"""
    )
    you.open().press("KeyS")("#remove-layer").click()
    expect(you("#figure .node.neuron")).to_have_count(3)
    copies = you.page.evaluate(
        """(a) => [a.toSorted((x, y) => x - y), a.toReversed(), a.toSpliced(1, 1, 7, 8), a.with(-1, 0), a,
            [...Uint8Array.from(a).toSorted()]]""",
        [3, 10, 2],
    )
    assert copies == [[2, 3, 10], [2, 10, 3], [3, 7, 8, 2], [3, 10, 0], [3, 10, 2], [2, 3, 10]]
