-- One round: refine the players, the puzzles and the noise, and say how far the times moved.
-- Dividing by one play more keeps a player with few plays near the average.
CREATE OR REPLACE TABLE players AS
SELECT player, sum(slowness + surprise) / (count(*) + 1) AS slowness FROM surprises GROUP BY player;

CREATE OR REPLACE TABLE puzzle_times AS
SELECT puzzle, avg(took + surprise) AS took, avg(surprise) AS moved, count(*) AS timed,
       sum(surprise * surprise) AS squares
FROM surprises GROUP BY puzzle;

-- A logistic distribution's scale follows from its standard deviation.
CREATE OR REPLACE TABLE noise AS
SELECT greatest(0.1, sqrt(3 * sum(squares) / greatest(1, sum(timed) - count(*))) / pi()) AS scale
FROM puzzle_times;

SELECT coalesce(stddev_pop(moved), 0) FROM puzzle_times
