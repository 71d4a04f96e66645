name: Toy
alphabet: abdeklmnorstæøå
sources: [{file: xx/toy.txt, credit: Made up, licence: CC0}]
frequencies: {file: xx/toy.txt}
endings: [s]
day:
  ladders:
    lengths: [3]
    max_obscurity: 100
    levels: [{level: 1, par: [3, 3]}]
  grids:
    slots: []
  rests: {endpoint_days: 3, middle_uses: 3, middle_days: 5, passage_days: 2, corridor_days: 2, middle_uses_a_year: 366}
