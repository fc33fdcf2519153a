"""What a visitor to the demo does first, in Chromium: types a command, and looks at the site."""

from datetime import timedelta

from playwright.async_api import expect

from bot.demo.console import Console
from bot.demo.session import open_demo
from bot.league.ladders import ladders
from bot.league.standings import weekly
from bot.store.ladders import servers
from bot.text.i18n import Words
from tests.browser import NEEDS_CHROMIUM

pytestmark = NEEDS_CHROMIUM

_PHONE = {"width": 390, "height": 700}


async def answer_to(visitor, keys, *presses):
    """Type on the keyboard, and give the bot's message that follows."""
    page = visitor.page
    answers = page.locator(".channel-message").filter(has_text="used")
    before = await answers.count()
    await visitor.waits_for_the_page()
    await page.locator("#channel-composer-input").press_sequentially(keys)
    for key in presses:
        await page.keyboard.press(key)
    await expect(answers).to_have_count(before + 1, timeout=25_000)
    await visitor.waits_for_the_page()
    return answers.last


async def test_one_enter_sends_a_command_and_its_reply_is_in_view(visit):
    async with visit(empty=False) as visitor:
        page = visitor.page
        await page.set_viewport_size(_PHONE)
        await visitor.become("admin")
        for line in "/leaderboard", "/admin board", "/rank", "／rank　＠bob", "/rank @alice":
            await page.locator("#channel-timeline").hover()
            await page.mouse.wheel(0, -5000)
            answer = await answer_to(visitor, line, "Enter")
            await expect(answer).to_be_in_viewport(ratio=0.3)
            await expect(page.locator("#new-messages")).to_be_hidden()
        await page.locator("#channel-timeline").hover()
        await page.mouse.wheel(0, -5000)
        await expect(answer).not_to_be_in_viewport()


async def test_a_half_typed_command_is_picked_then_sent_and_options_can_be_chosen(visit):
    async with visit() as visitor:
        page = visitor.page
        await answer_to(visitor, "/leaderb", "Enter", "Enter")
        await page.locator("#channel-composer-input").press_sequentially("/rank")
        for key in "Tab", "ArrowDown", "Enter":
            await page.keyboard.press(key)
        await expect(page.locator(".command-option-input")).to_be_focused()


async def test_a_line_that_fails_leaves_the_page_working(visit, monkeypatch, errors):
    async def fail(console, text):
        raise RuntimeError("unforeseen")

    monkeypatch.setattr(Console, "_wait", fail)
    async with visit() as visitor:
        await visitor.become("admin")
        for line, answer in (
            ("/admin import ~results.csv", "Can't read ~results.csv"),
            ("wait　1m", "The demo is still running"),
            ("／report　＠bob　2-1　ft2", "admin 2-1 bob"),
        ):
            await visitor.type(line)
            await visitor.sees(answer)
    assert str(errors.pop().exc_info[1]) == "unforeseen"


async def test_the_site_starts_with_a_weekly_post_and_a_finished_bracket(
    browser, tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    async with open_demo(Words("en"), empty=False, site=True) as console:
        url = await console.sandbox.bot.publisher.address(console.guild.handle.id)
        page = await browser.new_page(viewport=_PHONE)
        page.set_default_timeout(20_000)
        await page.goto(f"{url}weeks.html")
        await page.locator("main a").first.click()
        await expect(page.locator("main")).to_contain_text("あおい")
        await page.goto(f"{url}events.html")
        await page.get_by_role("link", name="Challengers Cup").click()
        await expect(page.locator("main")).to_contain_text("Winner")
        store, server_id = console.sandbox.bot.store, console.guild.handle.id
        server = await servers.get(store.reader, server_id)
        ladder = await ladders.choose(store.reader, server_id, console.channel.id, None)
        due = await weekly.next_due(store, server, ladder)
        assert timedelta() < due - console.sandbox.env.now() <= weekly.WEEK
