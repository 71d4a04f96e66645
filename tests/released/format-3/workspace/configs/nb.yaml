format: 1
name: Norsk bokmål
alphabet: abcdefghijklmnopqrstuvwxyzæøå
vowels: aeiouyæøå

sources:
  - file: nb/ordbank.tsv.xz
    credit: >-
      Norsk Ordbank in Norwegian Bokmål 2005, updated 2018-06-27, from Språkbanken at the National
      Library of Norway, as shipped in spacy-lookups-data 1.0.5. Filtered and sorted into tiers.
    licence: CC BY 4.0
    licence_file: nb/ordbank.LICENCE.txt
frequencies:
  wordfreq: nb

lemmatizer: simplemma
# "en" is added, "e>a" replaces the last letter, "+er" doubles it.
endings: [en, et, er, ene, a, e, t, e>en, e>et, e>er, e>ene, e>a, e>te, e>t, e>es, er>erne,
          er>ere, m>mmen, m>mmet, m>mmer, m>mmene, m>mme]
plural_endings: [er, ene]

# Zipf 3 is once in a million words, and 4 is ten times that. See docs/word-data.md.
tiers:
  familiar_zipf: 3.0
  short_familiar_zipf: 3.5
  inflection_zipf: 2.8
  featured_zipf: 3.5
  borrows_from: en

# Words that carry no picture. ladders.max_glue_percent limits them in a solution.
glue_words: [all, alle, alt, andre, annen, bare, ble, bli, blir, deg, dem, den, denne, der, dere,
             det, dette, din, dine, disse, dit, ditt, eller, enn, for, fra, før, får, ham, han, hans,
             har, her, hit, hos, hun, hva, hvem, hver, hvis, hvor, ikke, inn, jeg, kan, kun, man, med,
             meg, men, mens, mer, mest, min, mine, mitt, mot, ned, noe, noen, nok, når, opp, oss, seg,
             selv, sin, sine, sitt, skal, slik, som, sånn, til, uten, var, ved, vel, vil, ville, vår,
             våre, vårt, være, vært]

# Compounds that no list could name one by one. A mark on the word overrules these.
hidden_patterns: [knull, porno, voldtekt, selvmord, jæv(el|l), "nazis[mt]", "^nazi[^r]", "^sex[^it]",
                  "^neger[bdfghjklmnopruv]", ^sigøyner, ^fitte, ^dritt, ^ræv, pedofil, ^incest]
