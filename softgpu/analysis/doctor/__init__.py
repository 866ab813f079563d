"""What one process would load, what is wrong with it, and the cures. docs/doctor.md states the rules."""
