-- Where the claimant is to hear the verdict; NULL once they have.
ALTER TABLE claims ADD COLUMN channel_id INTEGER;
ALTER TABLE claims ADD COLUMN keep_name FLAG INTEGER NOT NULL DEFAULT 0;
-- The same claim was rejected, or approved and reversed, before.
ALTER TABLE claims ADD COLUMN repeated FLAG INTEGER NOT NULL DEFAULT 0;

-- The imported player whose name a member goes by, and meanwhile their name in Discord.
ALTER TABLE players ADD COLUMN named_after INTEGER;
ALTER TABLE players ADD COLUMN discord_name TEXT;

CREATE TABLE name_sheets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    applied_at INSTANT INTEGER NOT NULL
);

-- A merge that a sheet of names or an import made, and that is undone with it.
CREATE TABLE ties (
    player_id INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    sheet_id INTEGER REFERENCES name_sheets ON DELETE CASCADE,
    import_id INTEGER
);
CREATE INDEX ties_by_sheet ON ties (sheet_id);
