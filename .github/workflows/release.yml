name: Attach builds to a release

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  attach:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm run build
      - run: npm pack --ignore-scripts
      - run: zip -r ../polytopic-page.zip .
        working-directory: site
      - run: gh release upload "$TAG" polytopic-*.tgz polytopic-page.zip --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
