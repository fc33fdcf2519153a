-- The first word of a column's type picks its Python converter (see ../db.py).
-- An INSTANT is microseconds since 1970 UTC.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES ('ban_salt', hex(randomblob(16)));

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    language TEXT,
    timezone TEXT NOT NULL DEFAULT 'UTC',
    post_channel INTEGER,
    post_day INTEGER NOT NULL DEFAULT 0,
    post_time TEXT NOT NULL DEFAULT '09:00',
    staff_role INTEGER,
    log_channel INTEGER,
    confirmation TEXT NOT NULL DEFAULT 'optional',
    idle_days INTEGER NOT NULL DEFAULT 90,
    last_match_number INTEGER NOT NULL DEFAULT 0,
    left_at INSTANT INTEGER
);

CREATE TABLE ladders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name TEXT NOT NULL,
    archived FLAG INTEGER NOT NULL DEFAULT 0,
    -- Goes up whenever an earlier day changes, so that work begun before can tell.
    rewrites INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX ladders_by_server ON ladders (server_id);

CREATE TABLE channel_ladders (
    channel_id INTEGER PRIMARY KEY,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE
);

CREATE TABLE seasons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    name TEXT,
    rules RULES TEXT NOT NULL,
    started_at INSTANT INTEGER NOT NULL,
    UNIQUE (ladder_id, started_at)
);

CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    user_id INTEGER,
    name TEXT,
    name_key TEXT,
    country TEXT,
    game_name TEXT,
    x_handle TEXT,
    comment TEXT,
    -- Merges form a tree: merged_into is the parent and counts_as the root.
    merged_into INTEGER,
    counts_as INTEGER,
    -- Random, and shared by the rows erased together, which stay one player in a pool.
    erasure TEXT,
    departed FLAG INTEGER NOT NULL DEFAULT 0,
    UNIQUE (user_id, server_id)
);
CREATE INDEX players_by_name ON players (server_id, name_key, counts_as);
CREATE INDEX players_merged ON players (counts_as) WHERE counts_as IS NOT NULL;

-- A ban holds a salted hash of the account, so that it outlives the player's erasure.
CREATE TABLE bans (
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    account_hash TEXT NOT NULL,
    player_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, account_hash)
) WITHOUT ROWID;

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    state TEXT NOT NULL DEFAULT 'preview',
    matches INTEGER NOT NULL,
    since INSTANT INTEGER NOT NULL,
    applied_at INSTANT INTEGER,
    -- What the file's seasons replaced, for undo.
    rules_before RULES TEXT,
    seasons JSON TEXT NOT NULL
);

-- A previewed file, until it is imported or dropped: its players, then its matches in batches.
CREATE TABLE import_batches (
    id INTEGER PRIMARY KEY,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    kind TEXT NOT NULL,
    rows TEXT NOT NULL
);

-- The record. Every rating anywhere is derived from this table.
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    number INTEGER NOT NULL,
    ladder_id INTEGER NOT NULL,
    played_at INSTANT INTEGER NOT NULL,
    player1 INTEGER NOT NULL,
    player2 INTEGER NOT NULL,
    score1 INTEGER NOT NULL,
    score2 INTEGER NOT NULL,
    first_to INTEGER NOT NULL,
    state STATE TEXT NOT NULL,
    counted FLAG INTEGER GENERATED ALWAYS AS
        (state IN ('open', 'confirmed', 'settled') AND player1 != player2) STORED,
    reported_at INSTANT INTEGER NOT NULL,
    request_id INTEGER,
    import_id INTEGER,
    -- The match as first entered: merges are reversed, and files recognised, from these.
    entered_at INTEGER NOT NULL,
    entered1 INTEGER NOT NULL,
    entered2 INTEGER NOT NULL,
    entered_score1 INTEGER NOT NULL,
    entered_score2 INTEGER NOT NULL,
    -- Written by the replay, and meaningful only while the match is counted.
    park1 INTEGER NOT NULL DEFAULT 0,
    park2 INTEGER NOT NULL DEFAULT 0,
    park_change INTEGER NOT NULL DEFAULT 0,
    elo1 REAL NOT NULL DEFAULT 0,
    elo2 REAL NOT NULL DEFAULT 0,
    elo_change REAL NOT NULL DEFAULT 0,
    UNIQUE (server_id, number)
);
CREATE INDEX matches_in_order ON matches (ladder_id, counted, played_at);
CREATE INDEX matches_of_player1 ON matches (player1, ladder_id, counted, played_at, id, player2);
CREATE INDEX matches_of_player2 ON matches (player2, ladder_id, counted, played_at, id, player1);
CREATE UNIQUE INDEX matches_by_request ON matches (request_id) WHERE request_id IS NOT NULL;
CREATE INDEX matches_unconfirmed ON matches (server_id, player1, reported_at)
    WHERE state IN ('pending', 'open', 'disputed');

-- Each counted match twice, once as each player sees it. SQLite merges the halves straight from
-- their indexes only if their columns have the same affinities, hence the casts.
CREATE VIEW sides AS
    SELECT id AS match_id, ladder_id, player1 AS player_id, number, played_at,
        player2 AS opponent, score1 AS own, score2 AS other, first_to,
        park1 AS park, park_change, elo1 AS elo, elo_change,
        park2 + park_change AS opponent_park_before
    FROM matches WHERE counted = 1
    UNION ALL
    SELECT id, ladder_id, player2, number, played_at,
        player1, score2, score1, first_to,
        park2, CAST(-park_change AS INTEGER), elo2, CAST(-elo_change AS REAL),
        park1 - park_change
    FROM matches WHERE counted = 1;

CREATE TABLE receipts (
    match_id INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    language TEXT NOT NULL
);

CREATE TABLE standings (
    season_id INTEGER NOT NULL REFERENCES seasons ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    park INTEGER NOT NULL,
    elo REAL NOT NULL,
    last_played INSTANT INTEGER NOT NULL,
    PRIMARY KEY (season_id, player_id)
) WITHOUT ROWID;
CREATE INDEX standings_by_park ON standings (season_id, park DESC, player_id, last_played);
CREATE INDEX standings_by_elo ON standings (season_id, elo DESC, player_id, last_played);
CREATE INDEX standings_by_time ON standings (season_id, last_played);

CREATE TABLE pools (id INTEGER PRIMARY KEY AUTOINCREMENT);

-- A pool's founder is its earliest link.
CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pool_id INTEGER NOT NULL REFERENCES pools ON DELETE CASCADE,
    ladder_id INTEGER NOT NULL UNIQUE REFERENCES ladders ON DELETE CASCADE
);

CREATE TABLE invitations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code_hash TEXT NOT NULL UNIQUE,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    expires_at INSTANT INTEGER NOT NULL,
    applicant_id INTEGER REFERENCES ladders ON DELETE CASCADE,
    applicant_channel_id INTEGER
);

-- A ladder's or a pool's current World Ranking, and a ladder's past ones for charts.
CREATE TABLE world_tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER REFERENCES ladders ON DELETE CASCADE,
    pool_id INTEGER REFERENCES pools ON DELETE CASCADE,
    past FLAG INTEGER NOT NULL,
    as_of INSTANT INTEGER NOT NULL
);
CREATE INDEX world_tables_by_owner ON world_tables (ladder_id, pool_id, past, as_of);

CREATE TABLE world_rows (
    table_id INTEGER NOT NULL REFERENCES world_tables ON DELETE CASCADE,
    position INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    rank INTEGER,
    lower REAL NOT NULL,
    rating REAL NOT NULL,
    upper REAL NOT NULL,
    certainty REAL NOT NULL,
    connected FLAG INTEGER NOT NULL,
    PRIMARY KEY (table_id, position)
) WITHOUT ROWID;
CREATE UNIQUE INDEX world_rows_by_player ON world_rows (table_id, player_id);

CREATE TABLE posts (
    ladder_id INTEGER PRIMARY KEY REFERENCES ladders ON DELETE CASCADE,
    owed_week DAY TEXT,
    posted_week DAY TEXT,
    posted_at INSTANT INTEGER,
    serial INTEGER NOT NULL DEFAULT 0,
    sending_since INSTANT INTEGER,
    sending_to INTEGER,
    -- World ranks by player id: as last posted, and as in the post being sent.
    ranks JSON TEXT NOT NULL DEFAULT '{}',
    sending_ranks JSON TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE rank_roles (
    role_id INTEGER PRIMARY KEY,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    threshold INTEGER NOT NULL,
    channel_id INTEGER NOT NULL
);
CREATE INDEX rank_roles_by_ladder ON rank_roles (ladder_id);

CREATE TABLE granted_roles (
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    role_id INTEGER NOT NULL,
    PRIMARY KEY (ladder_id, player_id, role_id)
) WITHOUT ROWID;

CREATE TABLE queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    player_id INTEGER NOT NULL UNIQUE,
    first_to INTEGER,
    channel_id INTEGER NOT NULL,
    joined_at INSTANT INTEGER NOT NULL
);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    at INSTANT INTEGER NOT NULL,
    action TEXT NOT NULL,
    actor_id INTEGER,
    subject TEXT,
    match_number INTEGER,
    player_id INTEGER,
    other_id INTEGER,
    before JSON TEXT NOT NULL,
    after JSON TEXT NOT NULL,
    reason TEXT
);
CREATE INDEX audit_by_server ON audit (server_id);
CREATE INDEX audit_by_player ON audit (player_id) WHERE player_id IS NOT NULL;

-- Faults that staff have already been told about.
CREATE TABLE troubles (
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    subject INTEGER NOT NULL,
    action TEXT NOT NULL,
    PRIMARY KEY (server_id, subject, action)
) WITHOUT ROWID;

-- Everything that is due later. A job of no one server has server_id 0.
CREATE TABLE jobs (
    task TASK TEXT NOT NULL,
    subject INTEGER NOT NULL,
    server_id INTEGER NOT NULL,
    lane TEXT NOT NULL,
    due_at INSTANT INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0,
    payload JSON TEXT NOT NULL,
    PRIMARY KEY (task, subject)
) WITHOUT ROWID;
CREATE INDEX jobs_by_time ON jobs (lane, due_at);
