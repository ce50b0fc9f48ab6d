"""The gate says whether a workspace is fit to ship.

Each check has a module, and gives a figure, a limit and a reason. The checks run on every edit in
the app, so they count on packed grids, and list the turns behind a figure only when asked.
"""
