-- The plays whose times count, and the estimates that the rounds start from.
CREATE TABLE timed AS SELECT puzzle, player, time, is_lower_bound FROM plays WHERE verdict = 'timed';
CREATE TABLE puzzle_times AS SELECT puzzle, avg(time) AS took FROM timed GROUP BY puzzle;
CREATE TABLE players AS SELECT DISTINCT player, 0::DOUBLE AS slowness FROM timed;

-- How far each play's time is from what the current estimates expect. A play's log time is modelled
-- as its puzzle's `took`, plus its player's `slowness`, plus logistic noise of this scale.
CREATE TABLE noise AS SELECT 0.5::DOUBLE AS scale;
CREATE VIEW surprises AS
WITH expected AS (
    SELECT puzzle, player, is_lower_bound, took, slowness, scale,
           greatest(-30, least(30, (time - took - slowness) / scale)) AS z
    FROM timed JOIN puzzle_times USING (puzzle) JOIN players USING (player) CROSS JOIN noise
)
-- A lower bound is raised to the mean of the times beyond it. Far-off times are pulled in to five
-- scales, which is nearly three standard deviations, since the player may have been called away.
SELECT puzzle, player, took, slowness,
       scale * greatest(-5, least(5,
           z + CASE WHEN is_lower_bound THEN (1 + exp(z)) * ln(1 + exp(-z)) ELSE 0 END
       )) AS surprise
FROM expected
