#!/bin/sh
# One agent hands two tasks to others, who report back. Needs `handoff` on PATH.
# shellcheck source=scratch.sh
. "$(dirname "$0")/scratch.sh"

run handoff new "Rate limit design" --body-file - <<'END'
## Summary
Limits are per account, in a token bucket.

## Next Steps
- Turn the limits on in production
END

run handoff spawn "Add the limiter" --parent 1 --agent coder --body-file - <<'END'
## Summary
Add a token bucket in front of the login route.

## Context
Five attempts a minute for each account. Keep the buckets in memory.
END

# The child starts here, with nothing but the pointer.
run handoff load 2
run handoff resume

run handoff spawn "Test the limiter" --parent 2 --agent tester --body-file - <<'END'
Cover bursts and the refill.
END
run handoff new "Limiter tested" --kind results --parent 3 --tokens 19000 --cost 0.10 --body-file - <<'END'
## Summary
Six new tests pass.
END
run handoff new "Limiter added" --kind results --parent 2 --tokens 42000 --cost 0.20 --body-file - <<'END'
## Summary
The login route is limited.

## Deviations
- The buckets are in Redis, because there are two servers
END

run handoff chain 1
run handoff chain 1 --mermaid
