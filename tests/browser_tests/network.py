"""A poor connection between a page and its server."""

from contextlib import contextmanager

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class StallingLine:
    """Carries the server's messages to a page, from its next load on, and can hold them back."""

    def __init__(self, page):
        self._page = page
        self._held = None
        page.route_web_socket("**/stream", self._connect)

    @contextmanager
    def stalled(self):
        self._held = []
        yield
        while self._held:
            self._socket.send(self._held.pop(0))
        self._held = None

    def wait_for_runs(self, count):
        """Wait until this many whole runs are held back."""
        for _ in range(300):
            messages = map(ForwardMsg.FromString, self._held)
            if sum(message.HasField("script_finished") for message in messages) >= count:
                return
            self._page.wait_for_timeout(100)
        raise TimeoutError(f"the server did not finish {count} runs")

    def _connect(self, socket):
        self._socket = socket
        socket.connect_to_server().on_message(self._carry)

    def _carry(self, message):
        if self._held is None:
            self._socket.send(message)
        else:
            self._held.append(message)
