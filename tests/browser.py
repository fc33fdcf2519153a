"""Chromium, for the tests that look at a page."""

import shutil

import pytest
from playwright.async_api import async_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NEEDS_CHROMIUM = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]


@pytest.fixture
async def browser():
    async with async_playwright() as playwright:
        arguments = ["--disable-background-networking", "--disable-component-update"]
        yield await playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
