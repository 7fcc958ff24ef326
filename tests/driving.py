"""A page in real Chromium, driven as its user would drive it."""

from playwright.sync_api import expect

DESKTOP, PHONE, HALL = (1280, 720), (390, 800), (1920, 1080)
expect.set_options(timeout=15_000)


class Visitor:
    """One person's browser. Any script error, or any request that leaves the server, is noted in `faults`."""

    def __init__(self, browser, server, size=DESKTOP, language="en", **options):
        self.server, self.faults = server, []
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            locale={"en": "en-GB", "ru": "ru-RU"}.get(language, language),
            has_touch=size == PHONE,
            is_mobile=size == PHONE,
            **{"reduced_motion": "reduce", **options},
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda message: "Content Security" in message.text and self.faults.append(message.text))
        self.page.on("request", self._check_request)

    def _check_request(self, request):
        if not request.url.startswith((self.server.url, "data:", "blob:")):
            self.faults.append(f"left the server: {request.url}")

    def __call__(self, selector, **options):
        return self.page.locator(selector, **options)

    def open(self, path="/"):
        self.page.goto(self.server.url + path)
        self("#board[data-beat]").wait_for(timeout=60_000)
        return self.settle()

    def settle(self):
        """Waits for the fonts, and for a figure laid out for the room that it has."""
        self.page.wait_for_function(
            """() => {
                const figure = document.querySelector(".sheet"), room = document.querySelector(".room");
                const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
                return document.fonts.status === "loaded" && (!figure || figure.dataset.room ===
                    [room.offsetWidth, room.offsetHeight].map((length) => 10 * Math.floor(length / unit / 10)).join()
                    && !figure.dataset.stale);
            }"""
        )
        return self

    def at(self, updates, beat):
        expect(self(f'#board[data-updates="{updates}"][data-beat="{beat}"]')).to_be_attached()
        return self

    def press(self, key, times=1):
        for _ in range(times):
            self.page.keyboard.press(key)
        return self

    def menu(self, item):
        self("#open-menu").click()
        self(f"#menu-{item}").click()

    def choose(self, lesson):
        self("#lesson").click()
        self(f'#gallery-dialog [data-lesson="{lesson}"]').click()
        return self.shows(lesson)

    def shows(self, lesson):
        expect(self("#lesson")).to_have_attribute("data-lesson", lesson)
        return self

    def share(self):
        """The path of the short link."""
        self("#open-share").click()
        path = "/" + self("#short-link").get_attribute("href").rsplit("/", 1)[1]
        self.press("Escape")
        return path

    def type(self, selector, text):
        self(selector).click()
        self(selector).fill(text)
        self(selector).press("Enter")

    def paste(self, selector, text):
        self(selector).first.focus()
        self(selector).first.evaluate(
            """(element, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text", text);
                element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
            }""",
            text,
        )

    def place(self, name):
        """What the diagram prints at a place, such as p3 or d5."""
        return self(f'#figure .label[data-place="{name}"], #figure .node[data-place="{name}"] .value')

    def group(self, name):
        """Opens a group of the set-up panel."""
        if not self(f"#setup-{name}[open]").count():
            self(f"#setup-{name} summary").click()

    @property
    def run_id(self):
        self.page.wait_for_url("**/r/*")
        return self.page.url.rsplit("/", 1)[1]
