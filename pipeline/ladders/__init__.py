"""Word ladders: from one word to another, one letter a step."""
