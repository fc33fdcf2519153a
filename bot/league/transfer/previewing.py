"""Previewing an upload: reading it in the worker, then storing what staff may import."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.league.request import Request
from bot.league.transfer import importing, result_files, uploading
from bot.league.transfer.result_files import ImportPreview, Refusal
from bot.league.transfer.uploading import KeptUpload, Upload
from bot.runtime.workers import Workers
from bot.store.ladders import servers
from bot.store.ladders.records import Ladder
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.text.i18n import Words

Attachments = dict[str, bytes]


@dataclass(frozen=True, slots=True)
class StoredPreview:
    """How an upload was read, and the ids that its buttons need.

    `import_id` is None if there is nothing to import, and `upload_id` if no columns can be chosen.
    """

    read: ImportPreview | Refusal
    attachments: Attachments
    import_id: int | None
    upload_id: int | None


async def preview(
    store: Store,
    workers: Workers,
    request: Request,
    ladder: Ladder,
    upload: Upload | KeptUpload,
    words: Words,
    fit: Callable[[Attachments], Awaitable[Attachments]],
) -> StoredPreview:
    """Read a new or a kept upload, and store it and its plan in one transaction.

    `fit` packs the attachments for a message. If it refuses them, any open preview stays.
    """
    zone = (await servers.get(store.reader, ladder.server_id)).zone
    read = await workers.read(result_files.preview, ladder, upload, zone, words, request.now)
    attachments = {}
    if isinstance(read, ImportPreview):
        await importing.require_room(store, request, read.plan)
        attachments = await fit(read.attachments)
    async with store.write() as db:
        kept = await _keep(db, request, ladder, upload, read.header)
        upload_id = kept.id if kept else None
        import_id = positions = None
        if isinstance(read, ImportPreview):
            positions = read.positions
            if read.plan.readings():
                import_id = await importing.stage(
                    db, ladder, read.plan, request.now, read.origin, upload_id
                )
        if kept:
            await uploading.replace_preview(db, kept, import_id, positions)
    return StoredPreview(read, attachments, import_id, upload_id)


async def _keep(
    db: Db, request: Request, ladder: Ladder, upload: Upload | KeptUpload, header: list[str]
) -> KeptUpload | None:
    """Store a new upload that has columns to choose, or check that a kept one is still there."""
    if isinstance(upload, KeptUpload):
        return await uploading.waiting(db, request.server_id, upload.id)
    if header:
        return await uploading.keep(db, ladder, upload, header, request.now)
    return None
