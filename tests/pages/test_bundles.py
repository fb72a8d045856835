"""A page's static files are served as one bundle of each kind."""

import re

import pytest
from django.conf import settings
from django.test import Client

from pages.bundles import read_static_file
from pages.module_linker import LinkError, link_modules


def get_bundle_urls(game):
    html = game.gwen.client.get(f"/campaigns/{game.id}/").text
    return re.findall(r'"(/static/[^"]+\.(?:css|js))"', html.partition("</head>")[0])


def test_head_has_three_bundles_that_need_no_login(exalted):
    urls = get_bundle_urls(exalted)
    assert [url.rpartition("/")[2] for url in urls] == ["styles.css", "scripts.js", "modules.js"]
    styles, _, modules = (Client().get(url) for url in urls)
    assert f'url("{settings.STATIC_URL}fonts/' in styles.text
    assert modules.text.count('linkedModules["js/compatibility.js"] =') == 1
    assert modules["Vary"] == "Accept-Encoding"
    assert "immutable" in modules["Cache-Control"]


def test_bundle_with_altered_file_list_is_not_found(exalted):
    assert Client().get(get_bundle_urls(exalted)[0].replace("bundles/", "bundles/x")).status_code == 404


def test_every_module_can_be_linked():
    directories = [settings.ROOT / "static", *settings.ROOT.glob("games/*/static")]
    names = [path.relative_to(directory).as_posix() for directory in directories for path in directory.rglob("*.js")]
    linked = link_modules([name for name in names if not name.startswith("vendor/")], read_static_file, "/static/")
    assert 'import("/static/js/wiki/completion.js")' in linked


@pytest.mark.parametrize(
    ("source", "message"),
    [("export let count = 0;", "export let count"), ('import "./a.js";', "import one another")],
)
def test_unsupported_module_is_reported(source, message):
    with pytest.raises(LinkError, match=message):
        link_modules(["a.js"], lambda name: source, "/")
