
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
