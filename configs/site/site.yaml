# What makes the game yours. See docs/site.md.
format: 1

# name: Morning Ladders
# logo: logo.png

# Keep the quotes, or YAML reads # as a comment.
# colours:
#   accent: "#12756a"
#   highlight: "#f2b544"
#   paper: "#f8f4ec"
