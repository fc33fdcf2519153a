-- An event's entry in Discord's list of scheduled events. The row is written before Discord is asked,
-- with the name and start by which to know the entry if its id is never recorded.
CREATE TABLE scheduled_events (
    event_id INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    name TEXT NOT NULL,
    starts_at INSTANT INTEGER NOT NULL,
    discord_id INTEGER
);
