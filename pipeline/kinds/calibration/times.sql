-- How far each play's time is from what the current estimates expect. A play's log time is modelled
-- as its puzzle's `took`, plus its player's `slowness`, plus logistic noise. times.py runs this
-- again and again to refine both.
WITH
expected AS (
    SELECT puzzle, player, time, is_lower_bound, took, slowness,
           greatest(-30, least(30, (time - took - slowness) / $scale)) AS z
    FROM timed JOIN puzzle_times USING (puzzle) JOIN players USING (player)
),
-- How much longer than expected each play took. A lower bound is raised to the mean of the times
-- beyond it. Far-off times are pulled in, since the player may have been called away.
surprises AS (
    SELECT *,
           $scale * greatest(-$farthest, least($farthest,
               z + CASE WHEN is_lower_bound THEN (1 + exp(z)) * ln(1 + exp(-z)) ELSE 0 END
           )) AS surprise
    FROM expected
)
SELECT puzzle, player, is_lower_bound, surprise, took, slowness FROM surprises
