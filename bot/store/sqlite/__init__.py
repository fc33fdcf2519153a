"""The database file: connections, transactions, migrations and backups."""
