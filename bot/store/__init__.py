"""All SQL, by subject, with each subject's records. Nothing here commits: a use case does."""
