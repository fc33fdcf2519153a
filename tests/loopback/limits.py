"""Discord's limits on a channel's posts and edits, as its users have observed them."""

import re
import time

from tests.loopback.rest import answer

MOST_REQUESTS = 5
WINDOW_SECONDS = 5

_MESSAGES = re.compile(r"/api/channels/(\d+)/messages(/\d+)?")


class ChannelLimits:
    """Once `enforced`, a channel takes five posts and five edits in five seconds."""

    def __init__(self):
        self.enforced = False
        # By method and channel: when the window ends, and how many requests it has had.
        self._windows = {}

    async def apply(self, request, handler):
        route = _MESSAGES.fullmatch(request.path)
        if not (self.enforced and route and request.method in ("POST", "PATCH")):
            return await handler(request)
        bucket, now = (request.method, route[1]), time.monotonic()
        ends, used = self._windows.get(bucket, (now, 0))
        if ends <= now:
            ends, used = now + WINDOW_SECONDS, 0
        self._windows[bucket] = ends, used + 1
        if used < MOST_REQUESTS:
            response = await handler(request)
        else:
            body = {"message": "Rate limited", "retry_after": ends - now, "global": False}
            response = answer(body, 429)
        response.headers.update(
            {
                "X-RateLimit-Bucket": request.method,
                "X-RateLimit-Limit": str(MOST_REQUESTS),
                "X-RateLimit-Remaining": str(max(MOST_REQUESTS - used - 1, 0)),
                "X-RateLimit-Reset-After": f"{ends - now:.3f}",
            }
        )
        return response
