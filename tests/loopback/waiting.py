import asyncio

# Not a measure of anything: it only turns a hang into a failure.
PATIENCE_SECONDS = 240


async def until(condition):
    """Wait for `condition` to return something true, and return that."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            if found := condition():
                return found
            await asyncio.sleep(0.01)
