import mimetypes


def test_a_script_is_sent_as_one_whatever_the_system_says(pit, site_of):
    mimetypes.add_type("text/plain", ".js")  # as a Windows registry may
    with site_of(pit)().get("/static/live.js") as response:
        assert response.mimetype == "text/javascript"
