"""The only owner of the app's state: the draft, undo, jobs and the file watcher."""
