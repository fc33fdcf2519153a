-- Counted within a server when an import is applied. An undone import keeps its number.
ALTER TABLE imports ADD COLUMN number INTEGER;
ALTER TABLE imports ADD COLUMN file_names JSON TEXT NOT NULL DEFAULT '[]';
-- The columns that staff named, and a digest of the header that they named them for.
ALTER TABLE imports ADD COLUMN named_columns TEXT;
ALTER TABLE imports ADD COLUMN header_key TEXT;

UPDATE imports SET number = counted.number
FROM (
    SELECT i.id, row_number() OVER (PARTITION BY l.server_id ORDER BY i.id) AS number
    FROM imports i JOIN ladders l ON l.id = i.ladder_id WHERE i.state != 'preview'
) AS counted
WHERE counted.id = imports.id;

-- What was sent to /admin import, for as long as staff may still choose its columns.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ladder_id INTEGER NOT NULL REFERENCES ladders ON DELETE CASCADE,
    -- Its latest preview. Dropping that drops the upload.
    import_id INTEGER REFERENCES imports ON DELETE CASCADE,
    options JSON TEXT NOT NULL,
    header JSON TEXT NOT NULL,
    positions JSON TEXT NOT NULL
);

CREATE TABLE upload_files (
    id INTEGER PRIMARY KEY,
    upload_id INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL
);
