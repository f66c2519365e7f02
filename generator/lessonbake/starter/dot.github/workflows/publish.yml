# Checks every change, and publishes the default branch. Once, in the repository's settings, set Pages' source to
# "GitHub Actions".
name: Publish

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -r requirements.txt
      - name: Stop if a published figure has moved
        run: lessonbake check --strict
      - name: Get Python for readers' browsers
        run: lessonbake fetch
      - run: lessonbake build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  # Attaches a page of what a pull request changes to its run, whether or not the check passes.
  diff:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # HEAD is the pull request once merged, and HEAD~1 is the branch without it
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -r requirements.txt
      - run: lessonbake diff HEAD~1 --output diff.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          path: diff.html
          archive: false # so that it opens in the browser

  publish:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
