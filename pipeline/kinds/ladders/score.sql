-- A ladder's scores. Nothing here looks at another ladder, so a score does not depend on what else
-- is in the pool. Nor does it depend on the direction. See docs/scoring.md.
WITH
-- What the simulated player spent, on a scale where twice the moves is one step up. People work
-- from both ends, so the easier end counts most.
played AS (
    SELECT *, $effort * log2(effort) + $far_end * log2(far_effort / effort) AS for_play
    FROM features
),
-- How long the shortest ways are, how far they swing out, and how few of them there are.
shaped AS (
    SELECT *,
           $par * par + $detour * detour + $scarcity / sqrt(ways) + $bottlenecks * bottlenecks
               AS for_shape
    FROM played
),
-- What leads the eye astray: moves that look right and are not, and vowels that become consonants.
misled AS (
    SELECT *, $traps * traps + $switches * switches AS for_lures FROM shaped
),
summed AS (
    SELECT *, $base + for_play + for_shape + for_lures AS points FROM misled
)
SELECT
    points,
    least(100, greatest(0, round(points)))::SMALLINT AS difficulty,
    round(0.75 * rarest + 0.25 * mean_obscurity)::SMALLINT AS obscurity,
    -- How pleased a player is to meet it: ends that call up a picture, best of all one together.
    -- One inflected step is hardly noticed, but two make it dull.
    greatest(0, 10::SMALLINT + 10 * vivid_ends * vivid_ends + 8 * charming_ends * charming_ends
                + (20 + 15 * vivid_ends) * scene + 20 * vivid_steps / greatest(1, par - 1)
                - 5 * inflected_ends * inflected_ends - 3 * glue
                - inflected - 10 * inflected * (inflected - 1))::SMALLINT AS appeal
FROM summed
ORDER BY position
