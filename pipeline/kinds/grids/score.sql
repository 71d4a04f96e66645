-- A grid's scores. Nothing here looks at another grid, so a score does not depend on what else was
-- designed. See docs/scoring.md.
WITH
-- How hard the planted word is to see: the more it turns and the rarer it is, the harder.
answer AS (
    SELECT *, $turns * turns + $obscurity * word_obscurity AS for_answer FROM features
),
-- What else catches the eye. The tenth decoy adds less than the first.
lures AS (
    SELECT *, $decoys * sqrt(decoys) + $false_starts * sqrt(false_starts) AS for_lures FROM answer
),
-- A player may cross by any words. One who tries the chains in a random order finds a crossing
-- after this many, on average.
searched AS (
    SELECT *, greatest(1, (chains + 1) / (crossings + 1)) AS tries FROM lures
),
played AS (
    SELECT *, $tries * log2(tries) - $crossings * log2(crossings) AS for_play FROM searched
),
summed AS (
    SELECT *, $base + for_answer + for_lures + for_play AS points FROM played
)
SELECT
    points,
    least(100, greatest(0, round(points)))::SMALLINT AS difficulty,
    word_obscurity::SMALLINT AS obscurity,
    -- How pleased a player is to find the planted word.
    (10 + 45 * picture)::SMALLINT AS appeal
FROM summed
ORDER BY position
