-- A row for each known puzzle that was played.
SELECT puzzle, count(*) AS plays, avg(solved::INT) AS solve_rate, any_value(took) AS took,
       any_value(timed) AS timed
FROM plays LEFT JOIN puzzle_times USING (puzzle)
WHERE verdict IN ('timed', 'left open') GROUP BY puzzle ORDER BY puzzle
