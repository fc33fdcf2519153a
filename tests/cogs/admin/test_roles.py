import discord
import pytest


def roles_of(club, name):
    guild = club.sandbox.env.backend.guilds[club.guild.handle.id]
    return {guild.roles[role].name for role in guild.members[club.guild.member(name).id].role_ids}


async def test_roles_follow_reports_corrections_and_seasons(club):
    club.guild.member("ann", club.guild.role("Artist"))
    await club("admin", "/admin roles @Silver 5040", "/admin roles @Gold 5200")
    await club.play("ann 1-0 bob")
    assert roles_of(club, "ann") == {"Artist", "Silver"} and not roles_of(club, "bob")
    await club.play("ann 30-0 bob")
    assert roles_of(club, "ann") == {"Artist", "Gold"}
    await club("admin", "/mod void 2", "wait 1m")
    assert roles_of(club, "ann") == {"Artist", "Silver"}
    await club("admin", "/admin season start Next", "click Start season", "wait 1m")
    assert roles_of(club, "ann") == {"Artist"}


async def test_the_margin_stops_flicker_and_untying_takes_the_role_back(club):
    await club("admin", "/admin roles @Silver 5050")
    await club.play("alice 1-0 bob", "alice 10-10 carol")
    assert 5025 <= (await club.board())["alice"] < 5050 and roles_of(club, "alice") == {"Silver"}
    await club("admin", "/admin roles @Silver remove:True", "wait 1m")
    assert not roles_of(club, "alice")


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"permissions": discord.Permissions(ban_members=True)}, "moderation"),
        ({"permissions": discord.Permissions(administrator=True)}, "moderation"),
        ({"position": 50}, "couldn't grant"),
        ({"managed": True}, "manages that role"),
    ],
)
async def test_dangerous_roles_are_refused(club, fields, refusal):
    club.guild.handle.create_role("Boss", **fields)
    assert refusal in await club("admin", "/admin roles @Boss 0")
    assert not club.sql("SELECT * FROM rank_roles")


@pytest.mark.parametrize("fault", ["above", "no permission", "powers"])
async def test_staff_are_told_once_and_the_role_catches_up(club, fault):
    await club("admin", "/admin roles @Silver 5040")

    async def set_fault(present):
        if fault == "above":
            club.guild.role("Silver")._role.position = 50 if present else 1
        club.set_permissions("Silver", kick_members=present and fault == "powers")
        await club.allow_bot(manage_roles=not (present and fault == "no permission"))

    await set_fault(True)
    await club.play("alice 1-0 bob", "carol 1-0 dave")
    await club.wait("1d")
    assert club.sql("SELECT count(*) FROM matches") == [(2,)] and not roles_of(club, "alice")
    [told] = club.posts("general")
    assert {"above": "Drag", "no permission": "Manage Roles", "powers": "powers"}[
        fault
    ] in told.content
    await set_fault(False)
    await club.wait("61m")
    assert roles_of(club, "alice") == roles_of(club, "carol") == {"Silver"}


async def test_a_departed_member_or_deleted_role_fails_nothing(club):
    await club("admin", "/admin roles @Silver 5040", "/admin roles @Gold 5200")
    await club("alice", "/report @bob 1-0")
    club.guild.handle.remove_member(club.guild.member("alice"))
    club.sandbox.env.backend.delete_role(club.guild.handle.id, club.guild.role("Gold").id)
    await club.play("carol 30-0 dave")
    assert roles_of(club, "carol") == {"Silver"}
    [told] = club.posts("general")
    assert "has been deleted" in told.content
