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
