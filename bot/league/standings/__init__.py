"""All that is derived from the match log: ratings, boards, cards, roles and the weekly post."""
