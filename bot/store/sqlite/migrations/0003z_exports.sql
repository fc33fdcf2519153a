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
