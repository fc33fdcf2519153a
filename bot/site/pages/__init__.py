"""Each kind of page, as plain facts for its template."""
