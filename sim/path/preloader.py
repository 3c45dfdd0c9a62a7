"""Reads ahead for the tasks that a crowded clock is about to fire."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from sim.engine.calendar import Preloader
from sim.engine.task import Task
from sim.path.client import Client
from sim.path.request import Request
from sim.path.visit import Visit


@final
class JobPreloader(Preloader):
    """Each loop follows one more reference, and is kept short: only then do its waits for memory overlap."""

    def __init__(self) -> None:
        self._preloaded: i64 = 0

    def preload(self, tasks: vec[Task]) -> None:
        for task in tasks:
            self._preloaded ^= task.slot
        clients = vec[Client](capacity=len(tasks))
        visits = vec[Visit](capacity=len(tasks))
        requests = vec[Request](capacity=len(tasks))
        for task in tasks:
            if isinstance(task, Client):
                clients = append(clients, task)
            elif isinstance(task, Visit):
                visits = append(visits, task)
            elif isinstance(task, Request):
                requests = append(requests, task)
        for client in clients:
            self._preloaded ^= client.preload()
        for request in requests:
            self._preloaded ^= request.preload()
        self._preload_visits(visits)
        for visit in visits:
            if visit.request is not None:
                requests = append(requests, visit.request)
        self._preload_parts(requests)

    def _preload_visits(self, visits: vec[Visit]) -> None:
        for visit in visits:
            self._preloaded ^= visit.preload()
        for visit in visits:
            if visit.request is not None:
                self._preloaded ^= visit.request.preload()

    def _preload_parts(self, requests: vec[Request]) -> None:
        for request in requests:
            if request.client is not None:
                self._preloaded ^= request.client.preload()
        for request in requests:
            if request.connection is not None:
                self._preloaded ^= request.connection.preload()
            if request.deadline is not None:
                self._preloaded ^= i64(request.deadline.behind is None)
        for request in requests:
            if request.ticket is not None:
                self._preloaded ^= request.ticket.preload()
        for request in requests:
            if request.deadline is not None:
                self._preloaded ^= request.deadline.preload_neighbours()
