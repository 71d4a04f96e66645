# The slots of a day and the rules that fill them, for every language. A language file can
# override any of it under its own `day:` key. See docs/configuration.md.
format: 1
seed: 1

# The packs hold today and 14 more days. Set a number of days, or all, to change that.
# publish_ahead_days: 14

ladders:
  lengths: [3, 4, 5]
  rare_lengths: [3]
  pairs_per_length: 400000
  kept_per_par: 13000
  max_plural_percent: 50
  max_glue_percent: 34
  max_inflected_percent: 67
  max_obscurity: 42
  hard_end_from: 38
  levels:
    - {level: 1, par: [4, 4], detour: false, difficulty: [0, 19]}
    - {level: 2, par: [4, 5], detour: true, difficulty: [20, 26]}
    - {level: 3, par: [5, 6], detour: true, difficulty: [27, 37]}
    - {level: 4, par: [5, 7], detour: true, difficulty: [38, 51]}
    - {level: 5, par: [6, 8], detour: true, difficulty: [52, 100], aim: [52, 78]}
  weights: {base: -45, effort: 13, far_end: 0, par: 6, detour: 2, scarcity: 3, traps: 0.5,
            switches: 1.5, bottlenecks: 0.3}

grids:
  slots:
    - {size: 4x4, par: [5, 7], difficulty: [15, 30]}
    - {size: 5x5, par: [7, 9], difficulty: [31, 44]}
    - {size: 6x6, par: [8, 11], difficulty: [45, 60]}
  weights: {base: -18, turns: 4.5, decoys: 5, false_starts: 5, obscurity: 0.4, tries: 2,
            crossings: 3}

rests:
  endpoint_days: 30
  planted_days: 365
  middle_uses: 5
  middle_days: 30
  passage_days: 7
  ladder_word_once_a_day: true
  corridor_days: 91
  headword_days: 14
  middle_uses_a_year: 26
