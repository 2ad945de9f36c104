"""A class of 30 moves a weight at once.

Thirty browsers would take both cores for themselves, so each visitor is a bare WebSocket that
speaks Streamlit's protocol. A time runs from the change until the new chart has come. Visitors all
choose different weights, so that no result can be shared, or else the same one.
"""

import asyncio
import time

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from browser import served
from timing import rounded

VISITORS = 30
ROUNDS = 3


class Visitor:
    def __init__(self, socket, preset: str) -> None:
        self.socket, self.query, self.slider = socket, f"preset={preset}", None

    async def run(self, weight: float | None = None) -> dict[str, float]:
        """Ask for a run of the page. Return when each chart came."""
        request, start, came = BackMsg(), time.perf_counter(), {}
        request.rerun_script.query_string = self.query
        if weight is not None:
            state = request.rerun_script.widget_states.widgets.add(id=self.slider)
            state.double_array_value.data.append(weight)
        await self.socket.send(request.SerializeToString())
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            if message.HasField("script_finished"):
                return came
            element = message.delta.new_element
            if element.slider.label.startswith("Weight of"):
                self.slider = element.slider.id
            kind = element.WhichOneof("type")
            name = getattr(getattr(element, kind), "id", "") if kind else ""
            for chart in ("balls", "regret"):
                if name.endswith(f"figure-{chart}"):
                    came[chart] = time.perf_counter() - start
        raise ConnectionError("the server hung up")


def server_processes() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def cpu_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in server_processes())


async def watch_memory(megabytes: list[float]) -> None:
    while True:
        megabytes.append(sum(process.memory_info().rss for process in server_processes()) / 2**20)
        await asyncio.sleep(0.25)


async def lecture(address: str, preset: str) -> list[dict[str, object]]:
    stream, megabytes, rows = address.replace("http", "ws") + "/_stcore/stream", [], []
    watcher = asyncio.create_task(watch_memory(megabytes))
    sockets = [await connect(stream, max_size=None, ping_interval=None) for _ in range(VISITORS)]
    visitors = [Visitor(socket, preset) for socket in sockets]
    await asyncio.gather(*(visitor.run() for visitor in visitors))
    unused = [share / 100 for share in range(3, 98) if share != 40]
    choices = {"all different": [unused[at::ROUNDS][:VISITORS] for at in range(ROUNDS)]}
    choices["all the same"] = [[weight] * VISITORS for weight in unused[-ROUNDS:]]
    for label, rounds in choices.items():
        before, times = cpu_seconds(), []
        for weights in rounds:
            times += await asyncio.gather(*map(Visitor.run, visitors, weights, strict=True))
        rows.append({
            "preset": preset,
            "weights": label,
            "last radii s": rounded(max(came["balls"] for came in times)),
            "last regret s": rounded(max(came["regret"] for came in times)),
            "CPU s a change": rounded((cpu_seconds() - before) / len(times)),
            "peak MB": round(max(megabytes)),
        })  # fmt: skip
    watcher.cancel()
    await asyncio.gather(*(socket.close() for socket in sockets))
    return rows


def measure() -> list[dict[str, object]]:
    rows = []
    for preset in ("paper", "thousand"):
        with served() as address:
            rows += asyncio.run(lecture(address, preset))
    return rows
