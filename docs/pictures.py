"""Makes docs/pictures: `.venv/bin/python docs/pictures.py`, once the test command has been run.

It gives the teaching guide's first lecture, and fails if the page does not show a step's result as the guide has it.
"""

import io
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, expect, sync_playwright

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from chromium import find_chromium  # noqa: E402
from driving import PHONE, Visitor  # noqa: E402
from servers import Server  # noqa: E402

PICTURES = DOCS / "pictures"
ANSWERS = ("0.092", "-0.092", "-0.092", "-0.388")  # the first student, whose phone is pictured, loses the sign
SPIRAL_EPOCHS = (0, 40, 80, 130, 190, 260, 340, 430, 530, 640, 760, 900)
MOVING_SIZE = (960, 540)
GAP = 24
QUIET_MS = 400  # plots are sent and drawn after the numbers, and nothing on the page marks their end


def shot(visitor: Visitor) -> Image.Image:
    visitor.page.mouse.move(0, 0)
    visitor.page.evaluate("document.activeElement.blur()")
    visitor.settle().page.wait_for_timeout(QUIET_MS)
    return Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")


def side_by_side(screen: Image.Image, phone: Image.Image) -> Image.Image:
    phone = phone.resize((phone.width * screen.height // phone.height, screen.height), Image.Resampling.LANCZOS)
    both = Image.new("RGB", (screen.width + GAP + phone.width, screen.height), "white")
    both.paste(screen)
    both.paste(phone, (screen.width + GAP, 0))
    return both


def lecture(browser: Browser, server: Server, language: str) -> Iterator[tuple[str, Image.Image]]:
    you = Visitor(browser, server, language=language).open()

    def shows(selector: str, number: str) -> None:
        expect(you(selector)).to_contain_text(number.replace(".", ",") if language == "ru" else number)

    link = you.share()
    students = [Visitor(browser, server, PHONE, language).open(link) for _ in ANSWERS]
    you.press("ArrowRight").at(0, 1)
    shows("#arithmetic", "0.591")
    yield "forward", shot(you)

    you.press("ArrowRight", 5).at(0, 6)
    shows("#arithmetic", "0.075")
    you.press("KeyQ")
    for student, answer in zip(students, ANSWERS, strict=True):
        student.type("#answer", answer)
    expect(you("#answer-count")).to_contain_text(re.compile(rf"{len(ANSWERS)}\D+{len(ANSWERS)}"))
    you.press("ArrowRight")
    shows("#question h2", "−0.092")
    students[0]("#verdict").wait_for()
    yield "question", side_by_side(shot(you), shot(students[0]))
    for student in students:
        student.context.close()

    you.press("ArrowRight", 3).at(0, 10).press("KeyD")
    you("#unfold-all").click()
    shows("#chain .total", "0.00039")
    yield "why", shot(you)

    you.press("Escape")
    you('#phases [data-phase="update"]').click()
    you.at(0, 12)('#phases [data-phase="check"]').click()
    you.at(0, 27).press("ArrowRight", 5).at(0, 32)
    shows("#arithmetic", "0.065")
    yield "check", shot(you)

    you.press("KeyT")
    shows("#outcome", "653")
    yield "trained", shot(you)

    you.page.emulate_media(color_scheme="dark")
    you.choose("spiral")
    you('#lesson-strip[data-status="ready"]').wait_for()
    you.press("KeyN")('#lesson-strip[data-status="done"]').wait_for()
    yield "spirals", shot(you)
    you.context.close()


def film(browser: Browser, server: Server) -> Iterator[tuple[Image.Image, int]]:
    """The README's frames, each with its milliseconds."""
    you = Visitor(browser, server).open()
    for beat in range(1, 12):
        yield shot(you.press("ArrowRight").at(0, beat)), 900
    you.choose("spiral")
    you("#view-learn").click()
    for epochs in SPIRAL_EPOCHS:
        if epochs:
            you("#where button").click()
            you.type("#epoch", str(epochs))
        expect(you("#epochs dd")).to_have_text(str(epochs))
        yield shot(you), 2500 if epochs == SPIRAL_EPOCHS[-1] else 300


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, Server(home) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for language in ("en", "ru"):
            for name, picture in lecture(browser, server, language):
                picture.save(PICTURES / f"{name}.{language}.webp", quality=80, method=6)
        frames, durations = zip(*film(browser, server), strict=True)
    first, *rest = (frame.resize(MOVING_SIZE, Image.Resampling.LANCZOS) for frame in frames)
    first.save(PICTURES / "moving.webp", append_images=rest, duration=durations, quality=70, method=6)


if __name__ == "__main__":
    main()
