# For https://pre-commit.com. Each hook needs `handoff` on PATH.
- id: handoff
  name: handoff (conflict markers and secrets in staged handoffs)
  entry: handoff hook git pre-commit
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: handoff-due
  name: handoff (is a handoff or a milestone due?)
  entry: handoff hook git post-commit
  language: system
  pass_filenames: false
  always_run: true
  stages: [post-commit, post-merge]
  verbose: true
