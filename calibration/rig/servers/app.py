"""A WSGI application: it fills a page of varying size, and then waits as for a database."""

import random
import time


def application(environ, start_response):
    rows = (f"<td>{number * number:,}</td>" for number in range(random.randint(1000, 9000)))
    page = "".join(sorted(rows))
    time.sleep(random.gammavariate(4, 0.005))
    body = str(len(page)).encode()
    start_response("200 OK", [("Content-Length", str(len(body)))])
    return [body]
