"""The casino's name, logo and colours. tests/browser/test_display.py looks at them."""

import io
import re

import pytest
from PIL import Image

from domain.application import staff
from domain.application.installation import open_installation
from domain.application.installation.backups import back_up, restore_backup
from domain.application.installation.moving import move_installation
from domain.application.tables.branding import set_brand, shown_brand, shown_logo
from shoe_driver.feed import open_casino
from tests.pit import ADMIN
from tests.webadmin.visitor import text_of

PAGE = "/admin/display"
LOOK = {"name": "<b>金</b> & Co", "colour": "#FFFFFF", "accent": "#7a0019"}


def picture(kind="PNG", size=(60, 20), mode="RGB", **options):
    Image.new(mode, size, "white").save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def upload(data):
    return {"logo": (io.BytesIO(data), "logo.png")}


def test_an_open_display_takes_the_new_look(pit, site):
    admin, patron = site(ADMIN), site()
    display = f"/display/{staff.add_display_link(pit.casino, ADMIN, pit.table)}"
    with patron.watch(f"{display}/stream") as screen:
        screen.until("html")
        admin.submit(PAGE, **LOOK, **upload(picture()))
        screen.until("html", holding="金")
    assert "&lt;b&gt;金&lt;/b&gt; &amp; Co" in patron.get(display).text
    assert "--plate: #ffffff" in patron.get("/brand/colours.css").text
    assert "have their new look" in admin.read(PAGE)

    admin.submit(PAGE, **LOOK)
    assert "Nothing was changed" in admin.read(PAGE)
    assert patron.get("/brand/logo.png").mimetype == "image/png"
    admin.submit(PAGE, **LOOK, remove_logo="yes")
    assert patron.get("/brand/logo.png").status_code == 404


def test_only_a_logos_pixels_are_kept_upright_and_no_larger_than_a_screen_needs(pit, site):
    (on_its_side := Image.Exif())[0x0112] = 6
    photo = picture("JPEG", (600, 2400), "CMYK", exif=on_its_side, comment=b"<script>")
    site(ADMIN).submit(PAGE, **LOOK, **upload(photo + b"<script>"))
    served = site().get("/brand/logo.png").data
    assert b"<script>" not in served
    kept = Image.open(io.BytesIO(served))
    assert (kept.format, kept.size, kept.info) == ("PNG", (1200, 300), {})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (lambda: upload(b'<svg xmlns="http://www.w3.org/2000/svg"/>'), "Export an SVG as a PNG"),
        (lambda: upload(picture("GIF")), "has to be a PNG"),
        (lambda: upload(picture()[:-30]), "damaged or cut short"),
        (lambda: upload(picture(size=(5000, 4000), mode="1")), "over 16 million pixels"),
        (lambda: upload(picture() + bytes(2**21)), "larger than 2 MB"),
        (lambda: {"colour": "red;}"}, "six hexadecimal digits"),
        (lambda: {"name": "x" * 41}, "longer than 40"),
        (lambda: {"seen": "an earlier look"}, "Somebody changed the look"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_look(pit, site, fields, cause):
    refused = site(ADMIN).submit(PAGE, **LOOK | fields())
    with refused.request.input_stream:  # the client leaves a large upload's temporary file open
        assert 400 <= refused.status_code < 500
        assert cause in text_of(refused)
        assert re.search(r'name="accent"[^>]*value="#7a0019"', refused.text)
    assert shown_brand(pit.casino).name == ""


def test_the_look_outlasts_a_backup_a_restore_and_a_move(pit, postgres, tmp_path):
    set_brand(pit.casino, ADMIN, **LOOK, new_logo=io.BytesIO(picture()))
    before = shown_brand(pit.casino), shown_logo(pit.casino)
    back_up(pit.casino.installation, backup := tmp_path / "backup", pit.clock())
    restore_backup(backup, folder := tmp_path / "restored", "", print)
    move_installation(open_installation(folder), postgres.new_database(), print)
    with open_casino(open_installation(folder)) as moved:
        assert (shown_brand(moved), shown_logo(moved)) == before
        set_brand(moved, ADMIN, **LOOK | {"name": "Renamed"})
        assert shown_logo(moved) == before[1] != b""
