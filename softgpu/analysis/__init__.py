"""Check, lint, diff and occupancy: functions of the model that read no file."""
