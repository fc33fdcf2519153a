-- Staff added the season by date or renamed it, so undoing an import leaves it alone.
ALTER TABLE seasons ADD COLUMN by_staff FLAG INTEGER NOT NULL DEFAULT 0;

-- Players whom a pool's table lists under another server's player, who is the same person.
CREATE TABLE world_aliases (
    table_id INTEGER NOT NULL REFERENCES world_tables ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    listed_as INTEGER NOT NULL,
    PRIMARY KEY (table_id, player_id)
) WITHOUT ROWID;
