"""Learning the weights of a difficulty score from how people played, for any kind."""
