-- How a season's placings become points, and the events that give none.
ALTER TABLE seasons ADD COLUMN points_rule SCORING TEXT NOT NULL DEFAULT '{}';
ALTER TABLE events ADD COLUMN left_out FLAG INTEGER NOT NULL DEFAULT 0;
