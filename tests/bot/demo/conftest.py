"""A visitor to `puyorank demo --web`, in Chromium."""

from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from bot.demo import web
from bot.demo.session import open_demo
from bot.text.i18n import Words

# Generous, since the first ranking may have to compile.
_MILLISECONDS = 120_000


class Visitor:
    def __init__(self, page):
        self.page = page

    async def type(self, line):
        box = self.page.locator("#channel-composer-input")
        await box.fill(line)
        await box.press("Enter")

    async def become(self, name):
        await self.page.get_by_label("Viewing as").select_option(label=name)
        await self.waits_for_the_page()

    async def waits_for_the_page(self):
        """Keys pressed while it is loading are lost."""
        await expect(self.page.locator("#preview-app")).to_have_attribute("aria-busy", "false")

    async def press(self, label):
        await self.page.get_by_role("button", name=label, exact=True).last.click()

    async def sees(self, text):
        timeline = self.page.locator("#channel-timeline")
        await expect(timeline).to_contain_text(text, timeout=_MILLISECONDS)


@pytest.fixture
def visit(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    @asynccontextmanager
    async def opened(language="en", empty=True, speed=1):
        words = Words(language)
        async with (
            open_demo(words, empty, channels=web.CHANNELS) as console,
            web.serving(console, words, speed) as served,
        ):
            page = await browser.new_page()
            await page.goto(served.url)
            visitor = Visitor(page)
            await visitor.sees("Viewing as")
            await visitor.waits_for_the_page()
            yield visitor
            await page.close()

    return opened
