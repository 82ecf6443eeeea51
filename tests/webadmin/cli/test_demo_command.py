import re
import subprocess
import sys
from urllib.request import urlopen


def test_the_demo_prints_its_address_serves_its_start_page_and_stops_cleanly():
    command = [sys.executable, "-m", "webadmin.cli", "demo", "--port", "0", "--seed", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as demo:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", demo.stdout.readline())[0]
            with urlopen(address, timeout=60) as reply:
                page = reply.read().decode()
        finally:
            demo.terminate()
            _, messages = demo.communicate(timeout=60)
    assert "Simulated" in page
    assert "/demo/enter" in page
    assert (demo.returncode, "Traceback" in messages) == (0, False)
