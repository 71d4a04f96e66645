format: 1
name: English
alphabet: abcdefghijklmnopqrstuvwxyz
vowels: aeiouy

sources:
  - file: en/scowl.tsv.xz
    credit: >-
      SCOWL 2020.12.07, by Kevin Atkinson and the contributors named in its notice, with lemmas
      from LemmInflect, by Brad Jascob, which derives them from the SPECIALIST Lexicon of the NIH.
      SCOWL includes the UK Advanced Cryptics Dictionary (UKACD): Copyright (c) J Ross Beresford
      1993-1999. All Rights Reserved.
    licence: SCOWL licence and MIT
    licence_file: en/scowl.LICENCE.txt
frequencies:
  wordfreq: en

# The snapshot has its lemmas already. Set lemminflect here if you add a source without them.
lemmatizer: none
# "ed" is added, "y>ied" replaces the last letter, "+ed" doubles it.
endings: [s, s>ses, x>xes, z>zes, h>hes, o>oes, +es, y>ies, ed, e>ed, +ed, y>ied, ing, e>ing, +ing]
plural_endings: [s]

# Zipf 3 is once in a million words, and 4 is ten times that. See docs/word-data.md.
tiers:
  familiar_zipf: 3.0
  short_familiar_zipf: 3.5
  inflection_zipf: 2.3
  featured_zipf: 3.5
  familiar_size: 35

# Words that carry no picture. ladders.max_glue_percent limits them in a solution.
glue_words: [about, after, all, also, and, any, are, been, both, but, can, could, did, does, each,
             else, ever, few, for, from, get, gets, got, had, has, have, her, here, hers, him, his,
             how, into, its, just, less, let, lets, may, might, more, most, much, must, nor, not,
             now, off, onto, our, ours, out, own, per, put, same, say, shall, she, some, such, than,
             that, the, their, them, then, there, these, they, this, those, too, upon, very, via,
             was, were, what, when, where, which, while, who, whom, whose, why, will, with, would,
             yet, you, your]

# Compounds that no list could name one by one. A mark on the word overrules these.
hidden_patterns: [fuck, ^cunt, whore, porn, bitch, ^slut, ^shit, shit$, ^nigger, ^wanke, ^masturb]
