CREATE TABLE phases (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    number INTEGER NOT NULL,
    style TEXT NOT NULL,
    PRIMARY KEY (event_id, number)
) WITHOUT ROWID;
INSERT INTO phases (event_id, number, style)
SELECT id, 0, style FROM events WHERE style IS NOT NULL AND started_at IS NOT NULL;

-- Each player comes from a seed, or is the winner or loser of another fixture, or is a bye.
CREATE TABLE fixtures (
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    number INTEGER NOT NULL,
    phase INTEGER NOT NULL DEFAULT 0,
    section TEXT NOT NULL,
    round INTEGER NOT NULL,
    rounds_left INTEGER NOT NULL,
    kind1 TEXT NOT NULL,
    of1 INTEGER NOT NULL,
    kind2 TEXT NOT NULL,
    of2 INTEGER NOT NULL,
    first_to INTEGER,
    PRIMARY KEY (event_id, number)
) WITHOUT ROWID;

-- Format 2 stored no fixtures, but numbered them by a rule of the style and size. This is that rule.
INSERT INTO fixtures (event_id, number, section, round, rounds_left, kind1, of1, kind2, of2)
WITH RECURSIVE
    counting (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counting WHERE n < 255),
    started AS (SELECT events.* FROM events JOIN phases ON event_id = id),
    brackets AS (
        SELECT id, style, size, n AS depth, 1 << n AS slots FROM started, counting
        WHERE style != 'league' AND n BETWEEN 1 AND 8 AND size <= 1 << n AND size > 1 << (n - 1)),
    -- The seed in each slot of a bracket's first round.
    seeds (depth, slot, seed) AS (
        SELECT 0, 0, 0 UNION ALL
        SELECT depth + 1, 2 * slot + n, iif(n, (2 << depth) - 1 - seed, seed)
        FROM seeds, (SELECT 0 AS n UNION ALL SELECT 1) WHERE depth < 8),
    -- Each winners' round after the first, with the two losers' rounds that lead to its losers.
    later AS (
        SELECT brackets.*, n + 2 AS round, n AS turn, slots >> (n + 2) AS width,
            slots - (slots >> (n + 1)) AS first_winners, 2 * slots - 1 - (slots >> n) AS first_losers
        FROM brackets, counting WHERE n + 2 <= depth),
    places AS (
        SELECT later.*, n, CASE turn % 4
            WHEN 0 THEN width - 1 WHEN 1 THEN max(width / 2 - 1, 0) WHEN 2 THEN width / 2 ELSE 0
        END AS flip FROM later, counting WHERE n < width)
SELECT id, row_number() OVER (PARTITION BY id ORDER BY a.n, b.n) - 1, 'league', 1, 0,
    'seed', a.n, 'seed', b.n
FROM started JOIN counting a ON a.n < size JOIN counting b ON a.n < b.n AND b.n < size
WHERE style = 'league'
UNION ALL
SELECT id, a.slot / 2, iif(style = 'single', 'knockout', 'winners'), 1, depth - 1,
    'seed', a.seed, iif(b.seed < size, 'seed', 'bye'), iif(b.seed < size, b.seed, 0)
FROM brackets JOIN seeds a USING (depth) JOIN seeds b USING (depth)
WHERE a.slot % 2 = 0 AND b.slot = a.slot + 1
UNION ALL
SELECT id, first_winners + n, iif(style = 'single', 'knockout', 'winners'), round, depth - round,
    'winner', first_winners - 2 * width + 2 * n, 'winner', first_winners - 2 * width + 2 * n + 1
FROM places
UNION ALL
SELECT id, first_losers + n, 'losers', 2 * turn + 1, 2 * (depth - turn) - 3,
    iif(turn, 'winner', 'loser'), iif(turn, first_losers - 2 * width, 0) + 2 * n,
    iif(turn, 'winner', 'loser'), iif(turn, first_losers - 2 * width, 0) + 2 * n + 1
FROM places WHERE style = 'double'
UNION ALL
SELECT id, first_losers + width + n, 'losers', 2 * turn + 2, 2 * (depth - turn) - 4,
    'loser', first_winners + (n | flip) - (n & flip), 'winner', first_losers + n
FROM places WHERE style = 'double'
UNION ALL
SELECT id, 2 * slots - 3, 'grand_final', 1, 0,
    'winner', slots - 2, iif(depth = 1, 'loser', 'winner'), 2 * slots - 4
FROM brackets WHERE style = 'double'
UNION ALL
SELECT id, 2 * slots - 2, 'reset', 1, 0, 'loser', 2 * slots - 3, 'winner', 2 * slots - 3
FROM brackets WHERE style = 'double';

UPDATE fixtures SET first_to = (
    SELECT coalesce(iif(rounds_left = 0, finals_first_to, NULL), events.first_to)
    FROM events WHERE id = event_id);
ALTER TABLE events DROP COLUMN size;

-- Why a player dropped out: 'choice', 'ban' or 'merge'. And whether they had no rating at the start.
ALTER TABLE participants ADD COLUMN drop_cause TEXT;
UPDATE participants SET drop_cause = iif(player_id IN (SELECT player_id FROM bans), 'ban', 'choice')
WHERE dropped IS NOT NULL;
ALTER TABLE participants ADD COLUMN unrated FLAG INTEGER NOT NULL DEFAULT 0;

-- The match was reported with no format, and was given the fixture's.
ALTER TABLE fixture_results ADD COLUMN took_format FLAG INTEGER NOT NULL DEFAULT 0;
-- The player who says that it was not an event match, until the other agrees.
ALTER TABLE fixture_results ADD COLUMN objector INTEGER;

-- Why a match of two players who had a fixture to play did not fill it.
CREATE TABLE misfits (
    match_id INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    cause TEXT NOT NULL,
    first_to INTEGER
);
CREATE INDEX misfits_by_event ON misfits (event_id);

-- The messages about an event that are kept true. `digest` sums up what one shows.
-- A private one is edited through its interaction's token, while that lasts.
CREATE TABLE event_posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject JSON TEXT NOT NULL,
    channel_id INTEGER,
    message_id INTEGER,
    language TEXT NOT NULL DEFAULT 'en',
    digest TEXT NOT NULL DEFAULT '',
    token TEXT,
    expires_at INSTANT INTEGER
);
CREATE INDEX event_posts_by_event ON event_posts (event_id);

-- Format 2 noted what it had announced, but not in which message.
INSERT INTO event_posts (event_id, kind, subject)
SELECT id, 'start', '[]' FROM events WHERE announced IS NOT NULL AND style = 'league'
UNION ALL
SELECT id, 'result', (
    SELECT json_group_array(seed) FROM (
        SELECT seed FROM finishes JOIN participants USING (event_id, player_id)
        WHERE event_id = events.id AND place = 1 ORDER BY seed))
FROM events WHERE announced != 'start' AND stage = 'finished';

-- The rules for placings and disputes have changed.
INSERT INTO jobs (task, subject, server_id, lane, due_at, payload)
SELECT 'advance_event', events.id, server_id, 'deadlines', 0, '{}'
FROM events JOIN ladders ON ladders.id = ladder_id
WHERE style IS NOT NULL AND stage IN ('running', 'finished');

-- When a member said that the public site may name them, and whether they have been asked.
ALTER TABLE players ADD COLUMN agreed_at INSTANT INTEGER;
ALTER TABLE players ADD COLUMN consent_asked FLAG INTEGER NOT NULL DEFAULT 0;
-- The name that an admin's own file gave with this account, which is the admin's to publish.
ALTER TABLE players ADD COLUMN file_name TEXT;

-- As `bans`, for an account that had said no to being named and then deleted its data. A linked
-- server may still know it, and the no must hold on the linked ranking.
CREATE TABLE refusals (
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    account_hash TEXT NOT NULL,
    player_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, account_hash)
) WITHOUT ROWID;

-- A no also holds for the names that were claimed after it.
UPDATE players SET private = 1 WHERE user_id IS NULL AND counts_as IN (
    SELECT coalesce(counts_as, id) FROM players WHERE private);

INSERT INTO jobs (task, subject, server_id, lane, due_at, payload)
SELECT 'ask_consent', server_id, server_id, 'messages', 0, '{}' FROM sites WHERE published;

-- What undoing an import takes back: the names that it gave accounts, and the bans that it brought.
ALTER TABLE players ADD COLUMN file_name_import INTEGER;
CREATE TABLE imported_bans (
    server_id INTEGER NOT NULL,
    account_hash TEXT NOT NULL,
    import_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, account_hash),
    FOREIGN KEY (server_id, account_hash) REFERENCES bans ON DELETE CASCADE
) WITHOUT ROWID;

-- A placing that waits in a preview now says whether its file had accounts.
UPDATE import_batches SET rows = (
    SELECT json_group_array(json_insert(value, '$[#]', json('false'))) FROM json_each(rows))
WHERE kind = 'placings';

-- What staff chose for an event, which its next edition inherits. Formats were columns.
ALTER TABLE events ADD COLUMN terms TERMS TEXT NOT NULL DEFAULT '{}';
UPDATE events SET terms = json_object('format', 'ft' || first_to, 'finals', 'ft' || finals_first_to);
ALTER TABLE events ADD COLUMN starts_at INSTANT INTEGER;
ALTER TABLE events ADD COLUMN deadline INSTANT INTEGER;
-- The start that its editions are counted from, which stays when one night is put off.
ALTER TABLE events ADD COLUMN usual_start INSTANT INTEGER;
ALTER TABLE events ADD COLUMN check_in_opened_at INSTANT INTEGER;
-- The bot was down at the start, and staff have been asked what to do.
ALTER TABLE events ADD COLUMN start_missed FLAG INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN reminded_at INSTANT INTEGER;
ALTER TABLE events ADD COLUMN next_id INTEGER;
-- How many editions in a row before this one nobody played.
ALTER TABLE events ADD COLUMN unplayed_editions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events DROP COLUMN first_to;
ALTER TABLE events DROP COLUMN finals_first_to;
ALTER TABLE events DROP COLUMN announced;

ALTER TABLE participants ADD COLUMN checked_in FLAG INTEGER NOT NULL DEFAULT 0;
ALTER TABLE participants ADD COLUMN waiting FLAG INTEGER NOT NULL DEFAULT 0;

-- A post that a use case has asked for, and that has yet to be sent.
ALTER TABLE event_posts ADD COLUMN unsent FLAG INTEGER NOT NULL DEFAULT 0;

-- A player's word that their opponent is absent. `due_at` is set once the opponent has been pinged.
CREATE TABLE absences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    fixture INTEGER NOT NULL,
    present INTEGER NOT NULL,
    absent INTEGER NOT NULL,
    state TEXT NOT NULL,
    due_at INSTANT INTEGER
);
CREATE INDEX absences_by_event ON absences (event_id);

-- With `first_to`, a match's format: the games that win each set. And the games of listed sets.
ALTER TABLE matches ADD COLUMN set_length INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN games1 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN games2 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE editions ADD COLUMN set_length INTEGER NOT NULL DEFAULT 0;
ALTER TABLE editions ADD COLUMN games1 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE editions ADD COLUMN games2 INTEGER NOT NULL DEFAULT 0;

DROP VIEW sides;
CREATE VIEW sides AS
    SELECT id AS match_id, ladder_id, player1 AS player_id, number, played_at,
        player2 AS opponent, score1 AS own, score2 AS other, first_to,
        set_length, games1 AS own_games, games2 AS other_games,
        park1 AS park, park_change, elo1 AS elo, elo_change,
        park2 + park_change AS opponent_park_before, event_id
    FROM matches WHERE counted = 1
    UNION ALL
    SELECT id, ladder_id, player2, number, played_at,
        player1, score2, score1, first_to,
        set_length, games2, games1,
        park2, CAST(-park_change AS INTEGER), elo2, CAST(-elo_change AS REAL),
        park1 - park_change, event_id
    FROM matches WHERE counted = 1;

ALTER TABLE queue ADD COLUMN format FORMAT TEXT;
UPDATE queue SET format = 'ft' || first_to;
ALTER TABLE queue DROP COLUMN first_to;
ALTER TABLE pairings ADD COLUMN format FORMAT TEXT NOT NULL DEFAULT 'ft1';
UPDATE pairings SET format = 'ft' || first_to;
ALTER TABLE pairings DROP COLUMN first_to;

ALTER TABLE fixtures ADD COLUMN format FORMAT TEXT;
UPDATE fixtures SET format = 'ft' || first_to;
ALTER TABLE fixtures DROP COLUMN first_to;
ALTER TABLE misfits ADD COLUMN format FORMAT TEXT;
ALTER TABLE misfits DROP COLUMN first_to;

-- An event's entry in Discord's list of scheduled events. The row is written before Discord is asked,
-- with the name and start by which to know the entry if its id is never recorded.
CREATE TABLE scheduled_events (
    event_id INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    name TEXT NOT NULL,
    starts_at INSTANT INTEGER NOT NULL,
    discord_id INTEGER
);

ALTER TABLE phases ADD COLUMN seeds JSON TEXT NOT NULL DEFAULT '[]';
UPDATE phases SET seeds = (SELECT json_group_array(seed) FROM (
    SELECT seed FROM participants WHERE event_id = phases.event_id ORDER BY seed));
ALTER TABLE phases ADD COLUMN role TEXT NOT NULL DEFAULT 'whole';
ALTER TABLE phases ADD COLUMN rounds INTEGER;
ALTER TABLE phases ADD COLUMN tie_break TEXT NOT NULL DEFAULT 'difference';
ALTER TABLE phases ADD COLUMN picks JSON TEXT NOT NULL DEFAULT '[]';
-- For a player who comes from a place in an earlier phase.
ALTER TABLE fixtures ADD COLUMN phase1 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE fixtures ADD COLUMN phase2 INTEGER NOT NULL DEFAULT 0;
-- They left after qualifying for a cut.
ALTER TABLE participants ADD COLUMN dropped_late FLAG INTEGER NOT NULL DEFAULT 0;

-- How a season's placings become points, and the events that give none.
ALTER TABLE seasons ADD COLUMN points_rule SCORING TEXT NOT NULL DEFAULT '{}';
ALTER TABLE events ADD COLUMN left_out FLAG INTEGER NOT NULL DEFAULT 0;

-- start.gg asks to be credited wherever its data is shown.
ALTER TABLE imports ADD COLUMN from_startgg INTEGER NOT NULL DEFAULT 0;

-- A server's requests to Challonge in the last month (UTC, as 2027-01) in which it made any.
CREATE TABLE challonge_requests (
    server_id INTEGER PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    month TEXT NOT NULL,
    requests INTEGER NOT NULL
);

-- The rating that a server has chosen to lead its boards, cards and posts, if any.
ALTER TABLE servers ADD COLUMN rating TEXT CHECK (rating IN ('park', 'world', 'elo'));

-- A World table of one season's matches. A closed season's has a digest of what it was made from.
ALTER TABLE world_tables ADD COLUMN season_id INTEGER REFERENCES seasons ON DELETE CASCADE;
ALTER TABLE world_tables ADD COLUMN digest TEXT;
CREATE INDEX world_tables_by_season ON world_tables (season_id) WHERE season_id IS NOT NULL;
