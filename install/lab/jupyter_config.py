"""Makes "Export as HTML" readable with "Sanitize HTML output" ticked.

nbconvert's own sanitiser prints even a heading or a paragraph as raw tags. This one keeps text,
pictures and inline styles, as JupyterLab does in an untrusted notebook, and nothing that can run.
"""

from __future__ import annotations

from urllib.parse import urlsplit

import nh3
from traitlets.config import Config

c: Config  # JupyterLab defines it before it runs this file.

ON_ANY_TAG = {"class", "id", "open", "style", "title"}


def clean_html(html: object) -> str:
    return nh3.clean(
        html.decode() if isinstance(html, bytes) else str(html),
        attributes={**nh3.ALLOWED_ATTRIBUTES, "*": ON_ANY_TAG},
        url_schemes={"data", "http", "https", "mailto"},
        attribute_filter=without_data_links,
    )


def without_data_links(tag: str, name: str, value: str) -> str | None:
    """A data: address is for a picture. As a link, it could open a page with a script."""
    return None if name == "href" and urlsplit(value).scheme == "data" else value


c.HTMLExporter.filters = {"clean_html": clean_html}  # noqa: F821
