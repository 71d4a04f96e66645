"""Proofs of packs and calendars, which share no search or rule with what made them."""
