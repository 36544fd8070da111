#!/bin/sh
# The whole loop in a temporary repository. Needs `handoff` and `milestone` on PATH.
# shellcheck source=scratch.sh
. "$(dirname "$0")/scratch.sh"

run handoff init

run handoff new "Login" --body-file - <<'END'
## Summary
Users can log in with a password.

## Decisions
- **PIN**: Sessions live in signed cookies, so the API keeps no session state

## Dead Ends
- Tokens in localStorage: any injected script could read them

## Next Steps
- Add password reset
END
commit "Add login"

reset=$(handoff items | awk '/password reset/ { print $1 }')
run handoff new "Password reset" --closes "$reset" --completes feature --body-file - <<'END'
## Summary
Reset links go out by mail and last an hour.

## Problems & Solutions
- **Problem**: Mail scanners used up the links. **Solution**: Only a POST spends one.

## Next Steps
- **HIGH**: Limit the rate of login attempts
END
commit "Add password reset"

run milestone create "Accounts"
commit "Close the accounts milestone"

run handoff new "Rate limits" --body-file - <<'END'
## Summary
Login attempts are limited to five a minute for each account.

## Next Steps
- Send a Retry-After header
END
run handoff "done" "$(handoff items | awk '/Limit the rate/ { print $1 }')"
commit "Limit login attempts"

# A fresh session starts here.
run handoff resume
