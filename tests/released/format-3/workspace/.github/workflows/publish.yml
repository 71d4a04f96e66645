# Publishes the game to GitHub Pages each night, and after each push.
# This repository holds the answers, so keep it private. Under Settings > Pages, set the source to
# "GitHub Actions". `puzzles init . --refresh` updates the program in .github/puzzles/.
name: Publish

on:
  schedule:
    - cron: "17 3 * * *"
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: write
  pages: write
  id-token: write

concurrency: publish

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.ref }} # The latest commit, even if this run has had to wait.
          fetch-depth: 0

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install
        run: python -m pip install --constraint .github/puzzles/constraints.txt .github/puzzles/*.whl

      # Trouble on a later day must not cost today's puzzle, so the job fails only at its end.
      - name: Publish
        id: publish
        run: |
          puzzles publish output/site || echo "trouble=yes" >> "$GITHUB_OUTPUT"
          test -f output/site/packs/languages.json

      # Before the deploy, so that players never see a day that the repository does not know of.
      - name: Commit the calendar
        run: |
          git config user.name "Nightly job"
          git config user.email "nightly@users.noreply.github.com"
          git add curated
          git diff --cached --quiet || git commit --message "Publish $(date -u +%F)"
          git push || { git pull --no-rebase --no-edit && git push; }

      - uses: actions/upload-pages-artifact@v3
        with:
          path: output/site

      - id: deploy
        uses: actions/deploy-pages@v4

      - name: Report trouble
        if: steps.publish.outputs.trouble
        run: |
          echo "All that is sound was published. The step Publish names the trouble and its remedy."
          exit 1
