# A children's edition. To switch it on, copy this file to configs/.
# It shows only the words of a short list, so its days are smaller and its words rest less long.
extends: en
name: English for children
only_words: en/children.txt
refuse_hidden: true
day:
  ladders:
    lengths: [3, 4]
    rare_lengths: []
    max_glue_percent: 100
    levels:
      - {level: 1, par: [2, 3]}
      - {level: 2, par: [4, 5]}
  grids:
    slots:
      - {size: 4x4, par: [5, 7], difficulty: [0, 35]}
  rests:
    endpoint_days: 7
    planted_days: 120
    middle_uses: 8
    middle_uses_a_year: 366
    corridor_days: 7
    headword_days: 3
