"""Joins the `comm` package, on which widgets are built, to the notebook's page."""

from __future__ import annotations

import base64
from typing import Any

import comm

from iagent import jobs
from iagent.channel import Json
from iagent.jobs import Job
from iagent.values import as_bundle

manager = comm.CommManager()  # type: ignore[attr-defined]


class Comm(comm.BaseComm):  # type: ignore[name-defined, misc]
    def __init__(self, *args: Any, **keywords: Any) -> None:
        author = jobs.author()
        # That of the cell which made it.
        self.sequel = author and author.sequel
        super().__init__(*args, **keywords)

    def publish_msg(
        self,
        msg_type: str,
        data: Any = None,
        metadata: Any = None,
        buffers: Any = None,
        **more: Any,
    ) -> None:
        if job := _sender():
            job.show(
                msg_type,
                content=as_bundle({"comm_id": self.comm_id, "data": data or {}, **more}),
                metadata=as_bundle(metadata or {}),
                buffers=[base64.b64encode(bytes(each)).decode() for each in buffers or ()],
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, as each run of a comparison gets, is joined to nothing."""
        return comm.DummyComm, ()


def connect() -> None:
    vars(comm).update(create_comm=Comm, get_comm_manager=lambda: manager)


def receive(job: Job) -> None:
    """Hands a message from the page to its comm."""
    message: Json = job.request["message"]
    message["buffers"] = [memoryview(base64.b64decode(each)) for each in message["buffers"]]
    content = message["content"]
    content.setdefault("data", {})
    if known := manager.comms.get(content["comm_id"]):
        job.sequel = getattr(known, "sequel", None) or job.sequel
    if message["msg_type"] == "comm_open" and content.get("target_name") not in manager.targets:
        Comm(comm_id=content["comm_id"], primary=False).close(deleting=True)
    else:
        getattr(manager, message["msg_type"])(None, None, message)


def _sender() -> Job | None:
    """A widget can put a script on the page, so a model's code changes none there."""
    author, job = jobs.author(), jobs.current()
    if author and not author.by_user:
        return None
    if job and job.is_cell and not job.over:
        return job
    return author.sequel if author else None
