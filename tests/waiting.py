"""Waiting for another thread or process, without asserting on its speed."""

import time


def eventually(probe, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "It did not come about."
        time.sleep(0.02)
    return found
