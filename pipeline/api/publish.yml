# Publishes the game to GitHub Pages each night, and after each push.
# This repository holds the answers, so keep it private. Under Settings > Pages, set the source to
# "GitHub Actions". `puzzles init . --refresh` updates the program in .github/puzzles/, and this
# file too unless you have edited it.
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
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.ref }} # The latest commit, even if this run has had to wait.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          # Only the libraries are cached. output/ holds answers, and must never be.
          cache: pip
          cache-dependency-path: |
            .github/puzzles/constraints.txt
            .github/puzzles/publish.yml
      - name: Install
        run: |
          UV_CACHE_DIR="$(python -m pip cache dir)/uv" # That folder is the one kept between nights.
          export UV_CACHE_DIR
          python -m pip install --constraint .github/puzzles/constraints.txt uv
          python -m uv pip install --system --constraint .github/puzzles/constraints.txt .github/puzzles/*.whl

      # Trouble on a later day must not cost today's puzzle, so the job fails only at its end.
      - name: Publish
        id: publish
        run: |
          puzzles publish output/site || echo "trouble=yes" >> "$GITHUB_OUTPUT"
          test -f output/site/packs/languages.json

      # Before the deploy, so that players never see a day that the repository does not know of.
      # Every run leaves a commit, since Pages keeps the old site if it meets one commit twice.
      - name: Commit the calendar
        id: commit
        run: |
          git config user.name "Nightly job"
          git config user.email "nightly@users.noreply.github.com"
          git add curated
          git commit --allow-empty --message "Publish $(date -u +%F)"
          night=$(git rev-parse HEAD)
          git push || { git pull --no-rebase --no-edit && git push; } || {
            echo "::error::The push was refused, so nothing is deployed. If the branch is protected, let GitHub Actions bypass its rules under Settings > Rules, or publish from a branch that is not."
            exit 1
          }
          echo "night=$night" >> "$GITHUB_OUTPUT"

      - uses: actions/upload-pages-artifact@v5
        with:
          name: site-${{ github.run_attempt }}
          path: output/site
      - id: deploy
        uses: actions/deploy-pages@v5
        with:
          artifact_name: site-${{ github.run_attempt }}

      # Players still have the old site, so the days that they meet there must stand.
      - name: Take back the record of a failed deploy
        if: ${{ always() && steps.commit.outputs.night && steps.deploy.outcome != 'success' }}
        env:
          NIGHT: ${{ steps.commit.outputs.night }}
        run: |
          git diff "$NIGHT" "$NIGHT^" -- 'curated/*/releases.jsonl' | git apply --3way --allow-empty
          git commit --allow-empty --message "The deploy failed, so those days did not go out"
          git push || { git pull --no-rebase --no-edit && git push; }

      - name: Report trouble
        if: steps.publish.outputs.trouble
        run: |
          echo "All that is sound was published. The step Publish names the trouble and its remedy."
          exit 1
