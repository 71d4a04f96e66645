-- Each row of the file as a typed play, with its `verdict`: whether it can be used, or why not.
CREATE TABLE plays AS
WITH
-- A spreadsheet may group the thousands of a long time: 1 234,5 or 1,234.5 or 1.234,5 or 1,234.
ungrouped AS (
    SELECT * REPLACE (
        regexp_replace(regexp_replace(regexp_replace(trim(seconds, $padding),
            '[\s\pZ'']', '', 'g'),
            '^(\d+)[.,](\d{3}[.,])', '\1\2'),
            '^([1-9]),(\d{3})$', '\1\2') AS seconds)
    FROM cells
),
typed AS (
    SELECT
        lower(trim(id, $padding)) AS id,
        nullif(lower(trim(player, $padding)), '') AS player,
        CASE WHEN lower(trim(solved, $padding)) IN ('yes', 'y', 'true', '1', '1.0', 'ja', 'sann')
                 THEN true
             WHEN lower(trim(solved, $padding)) IN ('no', 'n', 'false', '0', '0.0', 'nei', 'usann')
                 THEN false
        END AS solved,
        try_cast(replace(trim(moves, $padding), ',', '.') AS DOUBLE) AS moves,
        try_cast(replace(seconds, ',', '.') AS DOUBLE) AS seconds,
        try_cast(replace(coalesce(nullif(trim(hints, $padding), ''), '0'), ',', '.') AS DOUBLE)
            AS hints
    FROM ungrouped
    -- A spreadsheet leaves empty rows, and files that were joined repeat their header.
    WHERE trim(concat(id, player, solved, moves, seconds), $padding) <> ''
      AND lower(trim(id, $padding)) IS DISTINCT FROM 'id'
),
checked AS (
    SELECT *,
           id IS NOT NULL AND player IS NOT NULL AND solved IS NOT NULL AND hints >= 0
               AND isfinite(moves) AND moves >= 0 AND isfinite(seconds) AND seconds >= 0
               AND NOT (solved AND (seconds = 0 OR moves < coalesce(fewest_moves, 0))) AS is_possible
    FROM typed LEFT JOIN known USING (id)
)
SELECT
    kind, puzzle, hash(player) AS player, solved,
    ln(greatest(seconds, 1)) AS time,
    -- One who gave up, or took a hint, would have needed at least this long.
    NOT solved OR hints > 0 AS is_lower_bound,
    CASE WHEN NOT coalesce(is_possible, false) THEN 'impossible'
         WHEN puzzle IS NULL THEN 'unknown'
         WHEN seconds > $longest THEN 'left open'
         ELSE 'timed'
    END AS verdict
FROM checked
