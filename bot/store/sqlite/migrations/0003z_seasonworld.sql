-- A World table of one season's matches. A closed season's has a digest of what it was made from.
ALTER TABLE world_tables ADD COLUMN season_id INTEGER REFERENCES seasons ON DELETE CASCADE;
ALTER TABLE world_tables ADD COLUMN digest TEXT;
CREATE INDEX world_tables_by_season ON world_tables (season_id) WHERE season_id IS NOT NULL;
