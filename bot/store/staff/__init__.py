"""The audit log, and the staff's changes that await confirmation."""
