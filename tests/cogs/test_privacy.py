import json

from tests.club import SAMPLES


async def test_export_holds_the_players_own_data(club):
    await club.play("alice 2-1 bob", "bob 3-0 carol")
    await club("alice", "/profile comment:hello")
    assert "(only alice" in await club("alice", "/privacy export")
    data = json.loads(club.attachments()["my-data.json"])
    assert data["profiles"][0]["comment"] == "hello"
    assert [(m["number"], m["park1"]) for m in data["matches"]] == [(1, 5035)]


async def test_delete_removes_every_trace_and_moves_nobody(club):
    await club.load(SAMPLES / "clean.csv")
    await club.play("zelda 2-1 bob", "bob 3-0 carol")
    account = club.guild.member("zelda").id
    await club("zelda", "/profile country:JP name:Zedling x:zed_x comment:hyrule", "/queue")
    await club("admin", "/mod merge 山田 @zelda", '/mod edit 8 3-1 reason:"Zelda saw it"')
    await club("admin", '/mod ban @zelda reason:"princess"', "/admin announce", "click Post now")
    before = await club.board("idle:True")
    await club("zelda", "/privacy delete", "click Delete")
    after = await club.board("idle:True")
    [anonymous] = set(after) - set(before)
    assert anonymous.startswith("Anonymous") and after[anonymous] == before.pop("🇯🇵 zelda")
    assert before.items() < after.items()
    assert "zelda" not in (await club("admin", "/leaderboard world", "/mod log")).lower()
    stored = b"".join(file.read_bytes() for file in club.database.parent.glob("demo.db*")).lower()
    for trace in ("zelda", "zedling", "zed_x", "hyrule", "princess", "山田", str(account)):
        assert trace.encode() not in stored
    assert not club.sql("SELECT * FROM players WHERE user_id = ?", account)
    assert "You are banned" in await club("zelda", "/report @bob 1-0")
    assert "no longer banned" in await club("admin", "/mod unban @zelda")
    assert "5000 →" in await club("zelda", "/report @bob 1-0")


async def test_an_old_file_does_not_bring_a_deleted_player_back(club, tmp_path):
    await club.play("zelda 2-1 bob")
    await club("admin", "/admin export")
    (tmp_path / "old.csv").write_bytes(club.attachments()["matches.csv"])
    await club("zelda", "/privacy delete", "click Delete")
    assert "nothing new" in await club("admin", f"/admin import {tmp_path / 'old.csv'}")


async def test_delete_covers_one_server_or_all_as_chosen(club):
    second, third = await club.neighbour("Second"), await club.neighbour("Third")
    for each in (club, second, third):
        await each.play("alice 2-1 bob")
    await club("alice", "/privacy delete", "click Cancel")
    assert "alice" in await club.board()
    await club("alice", "/privacy delete", "click Delete")
    assert "alice" not in await club.board() and "alice" in await second.board()
    await club("alice", "/privacy delete", "click Delete in every server")
    assert "alice" not in await second.board() and "alice" not in await third.board()
