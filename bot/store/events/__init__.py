"""Events, who takes part, and what their fixtures were given."""
