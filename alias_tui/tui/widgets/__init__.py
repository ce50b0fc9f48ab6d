"""The widgets that several tabs or dialogs share. Each takes values and posts messages."""
