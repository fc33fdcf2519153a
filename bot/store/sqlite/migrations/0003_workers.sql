-- Each of these was nearly a copy of the table. A board or a rank counts a season's standings
-- anyway, so reading the table itself costs little more, and a replay writes a quarter as much.
DROP INDEX standings_by_park;
DROP INDEX standings_by_elo;
DROP INDEX standings_by_time;

-- The bounds are the rating divided and multiplied by one width. 9e999 is infinity.
ALTER TABLE world_rows DROP COLUMN upper;
ALTER TABLE world_rows ADD COLUMN upper REAL
    GENERATED ALWAYS AS (iif(lower > 0, rating * (rating / lower), 9e999)) VIRTUAL;
