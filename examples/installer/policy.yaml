extends: dry-run

# Also on paths that this run does not take.
source:
  files: install.sh
  patterns: ['nft +flush +ruleset']
