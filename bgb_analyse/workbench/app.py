"""The workbench's addresses, and who may ask for them."""

import threading
from collections.abc import Iterable
from typing import TypeVar

import msgspec
from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from bgb_analyse.api.options import Options
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.design import load_design
from bgb_analyse.report.page import render, render_page
from bgb_analyse.workbench import panels
from bgb_analyse.workbench.draft import Draft, Edits
from bgb_analyse.workbench.figures import measured
from bgb_analyse.workbench.folder import Folder, library
from bgb_analyse.workbench.recent import digest
from bgb_analyse.workbench.streaming import Message, streamed

T = TypeVar("T")

LOOPBACK = "127.0.0.1"
_NEVER_FRAMED = "frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": f"default-src 'self'; base-uri 'none'; {_NEVER_FRAMED}",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    edits: Edits = msgspec.field(default_factory=Edits)
    match: panels.Match | None = None
    link: str = ""
    game: str = ""


def workbench(folder: Folder, options: Options) -> Flask:
    """The web application for one folder. No request can add to `options`, as with a plugin."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = limits.FILE_BYTES
    app.before_request(_only_our_own_page)
    app.after_request(_with_headers)
    app.register_error_handler(Exception, _refusal)
    _add_shelf(app, folder, writing := threading.Lock())
    _add_bench(app, folder, writing, options)

    @app.get("/palette.css")
    def palette() -> Response:
        return Response(render("palette.css"), mimetype="text/css")

    @app.get("/report/<key>")
    def report(key: str) -> ResponseReturnValue:
        if not (found := measured.get(key)) or not found.is_report:
            raise InputError("This report is no longer at hand. Open it again from the design.")
        return render_page(found.result), {"Content-Security-Policy": _NEVER_FRAMED}

    return app


def _add_bench(app: Flask, folder: Folder, writing: threading.Lock, options: Options) -> None:
    def draft() -> Draft:
        edits = _sent().edits if request.method == "POST" else Edits()
        return Draft(folder.design(request.args.get("design", "")), options, edits)

    @app.get("/bench")
    def bench() -> str:
        saved = draft()
        try:
            script, advice = saved.script()
        except InputError as error:
            script, advice = "", (error.message,)
        return panels.render(
            "bench.html",
            design=load_design(saved.path),
            files=saved.files,
            advice=advice,
            start={
                "script": script,
                "stamps": saved.stamps,
                # Other folders are served from this same address, and share the browser's storage.
                "key": digest(str(saved.path.resolve())),
            },
        )

    @app.get("/stamps")
    def stamps() -> dict[str, str]:
        return draft().stamps

    @app.post("/figures")
    def figures() -> Response:
        return _stream(panels.figures(edited := draft()), edited)

    @app.post("/play")
    def play() -> Response:
        return _stream(panels.play(edited := draft(), _sent().match or abort(400)), edited)

    @app.post("/save")
    def save() -> Message:
        with writing:
            return {"saved": draft().save()}


def _add_shelf(app: Flask, folder: Folder, writing: threading.Lock) -> None:
    @app.get("/")
    def shelf() -> str:
        return panels.render(
            "shelf.html",
            folder=folder.root.resolve().name,
            designs=list(folder.designs()),
            library=library(),
        )

    @app.post("/add")
    def add() -> Message:
        with writing:
            if name := request.args.get("file"):
                return {"design": folder.add_file(name, request.get_data())}
            if game := _sent().game:
                return {"design": folder.add_from_library(game)}
            return {"design": folder.add_link(_sent().link)}


def _only_our_own_page() -> None:
    """Any site that the designer has open could otherwise send requests to this port."""
    headers, port = request.headers, request.environ["SERVER_PORT"]
    hosts = {name + f":{port}" * (port != "80") for name in (LOOPBACK, "localhost")}
    ours = f"http://{headers.get('Host')}"
    # A browser names the origin of every request that writes, so one with none is refused too.
    origin = headers.get("Origin", ours if request.method in ("GET", "HEAD") else None)
    site = headers.get("Sec-Fetch-Site", "none")
    if headers.get("Host") not in hosts or origin != ours or site not in ("same-origin", "none"):
        abort(403, "The workbench answers only its own page. Type the address that serve printed.")


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _sent() -> _Request:
    try:
        return msgspec.json.decode(request.get_data(), type=_Request)
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"The page sent what cannot be read ({error}). Undo all edits.") from None


def _stream(messages: Iterable[Message], draft: Draft) -> Response:
    lines = streamed(messages, lambda error: panels.trouble(error, draft))
    return Response(lines, mimetype="application/x-ndjson")


def _refusal(error: Exception) -> ResponseReturnValue:
    status = 400 if isinstance(error, InputError) else 500
    if isinstance(error, HTTPException):
        status, words = error.code or status, str(error.description)
        if isinstance(error, RequestEntityTooLarge):
            words = f"That is over the size limit of {limits.FILE_BYTES:,} bytes. Give less."
        error = InputError(words)
    message = panels.trouble(error)
    return (message if request.method == "POST" else panels.render("error.html", **message)), status
