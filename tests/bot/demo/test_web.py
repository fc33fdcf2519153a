"""`puyorank demo --web` in Chromium."""

from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from bot.demo import web
from bot.demo.session import open_demo
from bot.text.i18n import Words
from tests.browser import NEEDS_CHROMIUM

pytestmark = NEEDS_CHROMIUM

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
            yield Visitor(page)
            await page.close()

    return opened


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_a_visitor_is_welcomed_and_types_the_readmes_line(visit, language):
    words = Words(language)
    async with visit(language) as visitor:
        await visitor.sees("Viewing as")
        await visitor.type("/report @bob 2-1 ft2")
        await visitor.sees("5036")
        await visitor.become("bob")
        await visitor.press(words("button.confirm"))
        await visitor.sees(words("receipt.state.confirmed"))
        await visitor.type("/nonsense 1")
        await visitor.sees("/leaderboard")


async def test_the_clock_moves_by_itself(visit):
    async with visit(speed=60) as visitor:
        await visitor.become("admin")
        await visitor.type("/admin board world")
        await visitor.sees("Nobody is on the board")
        await visitor.type("/report @bob 30-20")
        await visitor.sees("Lower / rating / upper")
        await visitor.type("/queue ft2")
        await visitor.sees("You are in the queue")
        await visitor.become("bob")
        await visitor.type("/queue ft2")
        await visitor.sees("Match found")


async def test_the_weekly_post_appears_on_the_page(visit):
    async with visit(empty=False) as visitor:
        await visitor.become("admin")
        await visitor.type("/admin announce ladder:Main")
        await visitor.press("Post now")
        await visitor.sees("Posted in")
        await visitor.become("alice")
        await visitor.sees("No. 1 ·")
        await visitor.type("wait 14d")
        await visitor.sees("No. 2 ·")
