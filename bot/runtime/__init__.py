"""Background work: the scheduler of due jobs, and the workers that take heavy ones off the bot."""
