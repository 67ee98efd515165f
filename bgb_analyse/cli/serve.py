"""`bgb-analyse serve`."""

import logging
import socket
import sys
from pathlib import Path
from urllib.parse import urlencode

import click

from bgb_analyse.api.options import Options
from bgb_analyse.cli import shared
from bgb_analyse.common.errors import InputError

USUAL_PORT = 8642
"""Always the same if it is free: a browser keeps unsaved edits under the page's address."""


@click.command()
@click.argument("place", default=".", type=shared.FILE, metavar="[FILE_OR_FOLDER]")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"0 picks a free one.  [default: {USUAL_PORT}, if it is free]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@shared.shared_options
def serve(place: Path, port: int | None, no_browser: bool, options: Options) -> None:
    """Open the workbench, to tweak and play designs in a browser."""
    from werkzeug.serving import make_server

    from bgb_analyse.api.understand import available_models
    from bgb_analyse.design.links import is_link
    from bgb_analyse.workbench.app import LOOPBACK, workbench
    from bgb_analyse.workbench.folder import Folder

    if is_link(place):
        raise InputError("Serve a folder, and paste the share link into the page.")
    if not place.exists():
        raise InputError("There is no such file or folder. Check its name.", path=place)
    folder, page = Folder(place if place.is_dir() else place.parent), ""
    if not place.is_dir():
        page = "bench?" + urlencode({"design": folder.design(place.name).name})
    available_models(options), options.budget  # any fault in these, before the page
    with _listening(LOOPBACK, port) as listener:
        port, app = listener.getsockname()[1], workbench(folder, options)
        server = make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno())
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    address = f"http://{LOOPBACK}:{port}/{page}"
    click.echo(f"The workbench is at {address}\nCtrl-C stops it.")
    if not no_browser and sys.stdout.isatty():
        click.launch(address)
    server.serve_forever()


# The rest are about one design, and the page has its own controls for those.
serve.params = [
    each for each in serve.params if each.name not in ("settings", "rules", "preset", "players")
]


def _listening(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(host, 0)
        cause = error.strerror.partition(" (")[0] if error.strerror else error
        raise InputError(f"Port {port} cannot be used: {cause}. Give another --port.") from None
