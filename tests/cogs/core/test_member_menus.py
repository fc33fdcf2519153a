"""A report from a member's context menu is stored just as /report stores it."""


async def test_a_match_against_a_merged_account_goes_back_to_it_on_unmerging(club):
    await club.play("bob 1-0 carol", "bobby 5-0 dave")
    await club("admin", "/mod merge @bobby @bob")
    await club("alice", "menu @bobby Report a match", "fill 2-1")
    await club("admin", "/mod unmerge @bobby")
    assert club.results()[-1] == "alice 2-1 bobby"


async def test_the_receipt_has_the_opponents_present_nickname(club):
    await club.play("bob 1-0 carol")
    guild = club.sandbox.env.backend.guilds[club.guild.handle.id]
    guild.members[club.guild.member("bob").id].nick = nickname = '"' * 32
    await club("alice", "menu @bob Report a match", "restart", "fill 2-1")
    assert club.results()[-1] == f"alice 2-1 {nickname}"
