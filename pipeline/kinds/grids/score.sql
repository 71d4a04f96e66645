-- A grid's difficulty and obscurity. Nothing here looks at another grid, so a score does not
-- depend on what else was sampled. See docs/scoring.md.
WITH
-- How hard the answer is to see: the more it turns and the rarer it is, the harder.
answer AS (
    SELECT position, $turns * turns + $obscurity * word_obscurity AS points FROM features
),
-- What else catches the eye. The tenth decoy adds less than the first.
lures AS (
    SELECT position, $decoys * sqrt(decoys) + $false_starts * sqrt(false_starts) AS points
    FROM features
)
SELECT
    least(100, greatest(0, round($base + answer.points + lures.points)))::SMALLINT AS difficulty,
    word_obscurity::SMALLINT AS obscurity
FROM features
JOIN answer USING (position)
JOIN lures USING (position)
ORDER BY position
