-- A ladder's difficulty and obscurity. Nothing here looks at another ladder, so a score does not
-- depend on what else was sampled. See docs/scoring.md.
WITH
-- What the simulated player spent, on a scale where twice the moves is one step up.
played AS (
    SELECT position, $effort * log2(effort) AS points FROM features
),
-- How long the shortest ways are, how far they swing out, and how few of them there are.
shaped AS (
    SELECT position,
           $par * par + $detour * detour + $scarcity / sqrt(ways) + $bottlenecks * bottlenecks AS points
    FROM features
),
-- What leads the eye astray: moves that look right and are not, and vowels that become consonants.
misled AS (
    SELECT position, $traps * traps + $switches * switches AS points FROM features
)
SELECT
    least(100, greatest(0, round($base + played.points + shaped.points + misled.points)))::SMALLINT
        AS difficulty,
    round(0.75 * rarest + 0.25 * mean_obscurity)::SMALLINT AS obscurity
FROM features
JOIN played USING (position)
JOIN shaped USING (position)
JOIN misled USING (position)
ORDER BY position
