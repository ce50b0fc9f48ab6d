- id: alias-tui-gate
  name: alias-tui gate
  description: Fails a commit that makes ways fire too widely, or lose their intents.
  language: python
  entry: alias-tui gate
  pass_filenames: false
  # A deleted way changes the verdict too, and pre-commit matches no pattern against deletions.
  always_run: true
