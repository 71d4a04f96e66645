# What makes the game yours. See docs/site.md.
format: 1

# name: Morning Ladders
# logo: logo.png

# Keep the quotes, or YAML reads # as a comment.
# colours:
#   accent: "#12756a"
#   highlight: "#f2b544"
#   paper: "#f8f4ec"

# For `print --practice`. See docs/paper.md.
# book: {title: Rung by Rung, author: Ada Lind, publisher: Fjord Press, isbn: 978-0-306-40615-7}

# The game's own address, which gives a shared link its picture.
# url: https://example.com/puzzles/

# Where a player can report a word that was refused.
# report_url: mailto:puzzles@example.com
