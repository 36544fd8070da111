#!/bin/sh
# A plan is submitted, revised, approved and carried out. Needs `handoff` on PATH.
# shellcheck source=scratch.sh
. "$(dirname "$0")/scratch.sh"

draft=$(handoff plan new "Rate limits")
cat >"$draft" <<'END'
# Rate limits

## Goal
Guessing passwords becomes too slow to be worth it.

## Dependencies
None

## Steps
1. Add a token bucket for each account
2. Answer 429 when it is empty

## Acceptance Criteria
- The sixth attempt in a minute is refused
END
run handoff plan submit "$draft"

run handoff plan revise rate-limits --feedback "Say what happens in a burst"
run handoff plan prompt rate-limits
echo "- A burst of 20 lets exactly five through" >>"$draft"
run handoff plan submit "$draft"

run handoff plan show rate-limits
run handoff plan approve rate-limits
run handoff load latest

run handoff new "Limits added" --kind results --parent latest --body-file - <<'END'
## Summary
Both criteria hold.
END
run handoff plan list
