"""A hosted site whose list of files is lost or damaged."""

import pytest

from bot.app.config import Hosting
from bot.site import folder
from tests.club import open_club


@pytest.mark.parametrize("manifest", [None, "", "{}"])
async def test_deleting_and_switching_off_still_take_pages_down(tmp_path, manifest):
    root = tmp_path / "sites"
    async with open_club(tmp_path, hosting=Hosting(root, "https://example.org/")) as club:
        await club.play("zelda 2-1 bob")
        await club("zelda", "/profile public:True")
        await club("admin", "/admin site", "click Agree and publish", "wait 5m")
        [site] = root.iterdir()
        operators = root / "202601311200" / "index.html"
        operators.parent.mkdir()
        operators.write_text("mine")

        def lose_manifest():
            (site / folder.MANIFEST).unlink()
            if manifest is not None:
                (site / folder.MANIFEST).write_text(manifest)

        def is_named():
            return any(b"zelda" in path.read_bytes() for path in site.rglob("*.*"))

        assert is_named()
        lose_manifest()
        await club("zelda", "/privacy delete", "click Delete", "wait 5m")
        assert (site / "index.html").exists() and not is_named()
        lose_manifest()
        await club("admin", "/admin site", "click Switch off", "wait 5m")
        assert not site.exists() and operators.exists()
