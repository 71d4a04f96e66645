"""Learning the weights of a score from how people played. It serves every kind."""
