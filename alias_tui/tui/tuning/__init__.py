"""The screens that propose edits of aliases, and that compare candidate aliases."""
