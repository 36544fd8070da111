# shellcheck shell=sh
# Sourced by the examples: moves into a new repository that is deleted on exit.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# shellcheck disable=SC2046 # One name to a word.
unset HANDOFF_DIR $(git rev-parse --local-env-vars)
git init -q -b main
git config user.name Example
git config user.email example@example.com
git config commit.gpgsign false
git config core.hooksPath .git/hooks
git commit -q --allow-empty -m "Start"

# Prints a command, then runs it.
run() {
    printf '\n$ %s\n' "$*"
    "$@"
}

commit() {
    git add -A
    git commit -q -m "$1"
}
