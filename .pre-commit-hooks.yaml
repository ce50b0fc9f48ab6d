- id: alias-tui-gate
  name: alias-tui gate
  description: Fails a commit that makes ways fire too widely, or lose their intents.
  language: python
  # pre-commit hands these to `pip install .`, which cannot leave out one dependency. So it installs
  # none, and the first run adds all but sentence-transformers, with its gigabytes of PyTorch.
  additional_dependencies: [--no-deps]
  entry: |
    python -P -c '
    import importlib.metadata, pathlib, runpy, subprocess, sys
    installed = pathlib.Path(sys.prefix, "alias-tui-installed")
    if not installed.exists():
        needs = importlib.metadata.requires("alias-tui")
        light = [n for n in needs if "extra ==" not in n and "sentence-transformers" not in n]
        pip = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-warn-conflicts"]
        if subprocess.call([*pip, "--no-compile", *light]):
            sys.exit(2)
        installed.touch()
    runpy.run_module("alias_tui", run_name="__main__")
    ' gate
  pass_filenames: false
  # A deleted way changes the verdict too, and pre-commit matches no pattern against deletions.
  always_run: true
