-- start.gg asks to be credited wherever its data is shown.
ALTER TABLE imports ADD COLUMN from_startgg INTEGER NOT NULL DEFAULT 0;

-- A server's requests to Challonge in the last month (UTC, as 2027-01) in which it made any.
CREATE TABLE challonge_requests (
    server_id INTEGER PRIMARY KEY REFERENCES servers ON DELETE CASCADE,
    month TEXT NOT NULL,
    requests INTEGER NOT NULL
);
