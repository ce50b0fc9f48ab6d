"""A flow is a worker that asks its questions in dialogs, and then stages or writes a change."""
