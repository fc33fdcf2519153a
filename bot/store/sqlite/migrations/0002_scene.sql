-- When a server that has the commands but not the bot's user last used one.
ALTER TABLE servers ADD COLUMN commands_only_at INSTANT INTEGER;

-- The server's setting when the season closed, so that its board stays as it stood.
ALTER TABLE seasons ADD COLUMN idle_days INTEGER;
UPDATE seasons AS closed SET idle_days = (
    SELECT servers.idle_days FROM servers JOIN ladders ON server_id = servers.id
    WHERE ladders.id = closed.ladder_id
) WHERE EXISTS (
    SELECT 1 FROM seasons WHERE ladder_id = closed.ladder_id AND started_at > closed.started_at
);

-- Rows of the file that the ladder already had, and matches that the file corrected.
ALTER TABLE imports ADD COLUMN known INTEGER NOT NULL DEFAULT 0;
ALTER TABLE imports ADD COLUMN corrected INTEGER NOT NULL DEFAULT 0;
-- The server's last match when the preview was made.
ALTER TABLE imports ADD COLUMN seen_number INTEGER;

-- A match as it stood before each correction, so that an older file is still recognised.
CREATE TABLE editions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    -- The import that replaced this edition, if staff did not.
    import_id INTEGER,
    played_at INTEGER NOT NULL,
    score1 INTEGER NOT NULL,
    score2 INTEGER NOT NULL,
    first_to INTEGER NOT NULL,
    entered_at INTEGER NOT NULL,
    entered1 INTEGER NOT NULL,
    entered2 INTEGER NOT NULL,
    entered_score1 INTEGER NOT NULL,
    entered_score2 INTEGER NOT NULL
);
CREATE INDEX editions_of_match ON editions (match_id);

-- Format 1 kept these in the log alone, as {"score": "2-1", "format": "ft2", "date": ISO 8601}.
INSERT INTO editions (match_id, played_at, score1, score2, first_to,
    entered_at, entered1, entered2, entered_score1, entered_score2)
SELECT m.id,
    strftime('%s', substr(date, 1, 19)) * 1000000
        + iif(substr(date, 20, 1) = '.', CAST(substr(date, 21, 6) AS INTEGER), 0),
    CAST(score AS INTEGER), CAST(substr(score, instr(score, '-') + 1) AS INTEGER),
    CAST(substr(format, 3) AS INTEGER),
    entered_at, entered1, entered2, entered_score1, entered_score2
FROM (
    SELECT id, server_id, match_number, json_extract(before, '$.date') AS date,
        json_extract(before, '$.score') AS score, json_extract(before, '$.format') AS format
    FROM audit WHERE action = 'edit'
) edit JOIN matches m ON m.server_id = edit.server_id AND m.number = edit.match_number
ORDER BY edit.id;

-- A match that is left uncounted because it is a second record of `original_id`.
CREATE TABLE duplicates (
    match_id INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    original_id INTEGER NOT NULL,
    state_before TEXT NOT NULL
);

-- A change that waits for its maker to hear a warning and go ahead.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    content TEXT NOT NULL
);

-- Two players whom the queue brought together, and the one match that they then reported.
CREATE TABLE pairings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player1 INTEGER NOT NULL,
    player2 INTEGER NOT NULL,
    first_to INTEGER NOT NULL,
    paired_at INSTANT INTEGER NOT NULL,
    match_id INTEGER
);
CREATE INDEX pairings_by_time ON pairings (ladder_id, paired_at);
CREATE INDEX pairings_by_match ON pairings (match_id) WHERE match_id IS NOT NULL;

CREATE TABLE pairing_posts (
    pairing_id INTEGER NOT NULL REFERENCES pairings ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    message_id INTEGER,
    PRIMARY KEY (pairing_id, channel_id)
) WITHOUT ROWID;

-- For a few minutes, a reply can be edited even in a channel that the bot cannot see.
CREATE TABLE receipt_tokens (
    match_id INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    token TEXT NOT NULL,
    expires_at INSTANT INTEGER NOT NULL
);
CREATE INDEX receipt_tokens_by_time ON receipt_tokens (expires_at);

-- An admin has said that the role has no powers in channels that the bot cannot see.
ALTER TABLE rank_roles ADD COLUMN vouched FLAG INTEGER NOT NULL DEFAULT 0;

-- The reason may name someone who deleted their data, and staff have yet to look.
ALTER TABLE audit ADD COLUMN to_review FLAG INTEGER NOT NULL DEFAULT 0;

-- A member's request to be given an imported name. Format 1 kept its state in the log alone.
CREATE TABLE claims (
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    claimant_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    asked_at INSTANT INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (player_id, claimant_id)
) WITHOUT ROWID;
CREATE INDEX claims_by_claimant ON claims (claimant_id);
INSERT INTO claims
SELECT player_id, other_id, max(at), (
    SELECT CASE action WHEN 'claim' THEN 'pending' WHEN 'merge' THEN 'approved' ELSE 'rejected' END
    FROM audit WHERE player_id = asked.player_id AND other_id = asked.other_id
        AND action IN ('claim', 'claim_reject', 'merge') ORDER BY id DESC LIMIT 1
) FROM audit asked
WHERE action = 'claim' AND player_id IN (SELECT id FROM players) GROUP BY player_id, other_id;

-- When staff were last told that a pair reports very often.
CREATE TABLE busy_pairs (
    player1 INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    player2 INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    told_at INSTANT INTEGER NOT NULL,
    PRIMARY KEY (player1, player2)
) WITHOUT ROWID;
CREATE INDEX busy_pairs_by_player2 ON busy_pairs (player2);
INSERT INTO busy_pairs
SELECT player_id, other_id, max(at) FROM audit WHERE action = 'busy_pair' GROUP BY 1, 2;

-- Entered with /mod report, and so not by either player.
ALTER TABLE matches ADD COLUMN by_staff FLAG INTEGER NOT NULL DEFAULT 0;
UPDATE matches SET by_staff = 1 WHERE (server_id, number) IN (
    SELECT server_id, match_number FROM audit WHERE action = 'report'
);
