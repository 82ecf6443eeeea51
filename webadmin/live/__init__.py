"""Live screens and the feed, as Server-Sent Events.

A request opens a `Stream` in Flask, like any other, and then gives up its thread. The `Hub`'s few
threads follow the log, draw and check access for all streams at once. A stream never blocks them:
it only wakes whoever carries its bytes, which is the event loop or a WSGI server's thread.
"""
