"""Source lists and editors' marks, turned into one table of words with tiers."""
