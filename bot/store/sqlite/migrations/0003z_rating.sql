-- The rating that a server has chosen to lead its boards, cards and posts, if any.
ALTER TABLE servers ADD COLUMN rating TEXT CHECK (rating IN ('park', 'world', 'elo'));
