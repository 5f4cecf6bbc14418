"""Holds 500 games at once on one `viva serve`, alone and then beside misbehaving clients.

    python3 bench/fish_server.py [PATH_OF_VIVA]

No game makes a move until all have been dealt. Each is then checked against the rules, from
what its two players were told. The exit status is 1 if a game was lost or wrong, a misbehaving
client was not sent away, or the server used 100 MB.
"""

import asyncio
import random
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

GAMES = 500
OF_EACH_NUISANCE = 40
MOST_MB = 100
PATIENCE_SECONDS = 20

GAME_OVER, YOUR_TURN, DEALT, RECEIVED, DREW, ASKED = range(6)
OPPONENT_DREW, BOOKED, OPPONENT_BOOKED, ERROR = range(6, 10)

Message = tuple[int, ...]


class Client:
    """A legal player, which keeps every message."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.told: list[Message] = []
        self.requests: list[int] = []
        self.hand: Counter[int] = Counter()

    @staticmethod
    async def join(port: int, hello: str) -> "Client":
        client = Client(*await asyncio.open_connection("127.0.0.1", port))
        client.writer.write(hello.encode())
        return client

    async def take(self) -> Message:
        line = b"#"
        while line.startswith(b"#"):
            line = await self.reader.readline()
        if not line:
            raise ConnectionError("the server hung up")
        message = tuple(map(int, line.split()))
        self.told.append(message)
        if message[0] in (DEALT, DREW, RECEIVED):
            self.hand[message[1]] += message[2] if message[0] == RECEIVED else 1
        elif message[0] in (ASKED, BOOKED):
            self.hand[message[1]] = 0
        return message

    async def play(self, chance: random.Random) -> Message:
        while (message := await self.take())[0] not in (GAME_OVER, ERROR):
            if message[0] == YOUR_TURN:
                self.requests.append(chance.choice(sorted(+self.hand)))
                self.writer.write(f"ASK {self.requests[-1]} {len(self.told)}\n".encode())
        self.writer.close()
        return message


def follows_the_rules(players: list[Client]) -> bool:
    """Plays the game again from its cards and requests, and compares every message."""
    first_turn = [p.told.index((YOUR_TURN,)) if p.requests else len(p.told) for p in players]
    players = players if first_turn[0] < first_turn[1] else players[::-1]
    told = [player.told[:7] for player in players]
    hands = [Counter(message[1] for message in dealt) for dealt in told]
    draws = [iter([m[1] for m in player.told if m[0] == DREW]) for player in players]
    requests = [iter(player.requests) for player in players]
    books, deck, seat = [0, 0], hands[0] + hands[1], 0

    def tell(seat: int, own: Message, other: Message) -> None:
        told[seat].append(own)
        told[1 - seat].append(other)

    def lay_down(seat: int) -> None:
        for rank in sorted(rank for rank, count in hands[seat].items() if count == 4):
            del hands[seat][rank]
            books[seat] += 1
            tell(seat, (BOOKED, rank), (OPPONENT_BOOKED, rank))

    lay_down(0)
    lay_down(1)
    while +hands[seat]:
        told[seat].append((YOUR_TURN,))
        rank = card = next(requests[seat], -1)
        count = hands[1 - seat].pop(rank, 0)
        tell(seat, (RECEIVED, rank, count), (ASKED, rank, count))
        if count == 0:
            card = next(draws[seat], -1)
            if -1 in (rank, card):
                return False
            deck[card] += 1
            tell(seat, (DREW, card), (OPPONENT_DREW, int(card == rank)))
        hands[seat][card] += count or 1
        lay_down(seat)
        seat = seat if card == rank else 1 - seat
    tell(0, (GAME_OVER, *books), (GAME_OVER, *books[::-1]))
    return max(deck.values()) <= 4 and told == [player.told for player in players]


async def silent(client: Client) -> None:
    """Says nothing more."""


async def gone(client: Client) -> None:
    client.writer.write_eof()


async def rubbish(client: Client) -> None:
    client.writer.write(bytes(range(256)) + b"\n")


async def endless_line(client: Client) -> None:
    client.writer.write(b"9" * 200_000)


async def illegal(client: Client) -> None:
    client.writer.write(b"ASK 99 8\n" * 1000)


async def dribbles(client: Client) -> None:
    for _ in range(PATIENCE_SECONDS):
        client.writer.write(b"A")
        await asyncio.sleep(0.5)


NUISANCES = [silent, gone, rubbish, endless_line, illegal, dribbles]


async def spoil(port: int, tag: str, misbehave: Callable[[Client], Awaitable[None]]) -> bool:
    """Whether the opponent of a misbehaving client is told that it was lost."""
    nuisance = await Client.join(port, f"FISH 1 bad{tag} good{tag}\n")
    victim = await Client.join(port, f"FISH 1 good{tag} bad{tag}\n")
    await nuisance.take()
    _, last = await asyncio.gather(misbehave(nuisance), victim.play(random.Random(tag)))
    nuisance.writer.close()
    return last == (ERROR, 2)


async def lurk(port: int) -> bool:
    """Whether a client that never says who it is gets sent away."""
    lurker = await Client.join(port, "")
    return (await lurker.play(random.Random(0)))[0] == ERROR


async def hold(port: int, of_each_nuisance: int) -> tuple[float, int, int, int]:
    """Gives the seconds of play, the games that were right, the nuisances handled, and all."""
    hellos = [f"FISH 1 {n}{a} {n}{b}\n" for n in range(GAMES) for a, b in (("a", "b"), ("b", "a"))]
    clients = [await Client.join(port, hello) for hello in hellos]
    await asyncio.gather(*(client.take() for client in clients))
    numbers = range(of_each_nuisance)
    spoilers = [spoil(port, f"{how.__name__}{n}", how) for how in NUISANCES for n in numbers]
    nuisances = asyncio.gather(*spoilers, *(lurk(port) for _ in numbers), return_exceptions=True)

    start = time.perf_counter()
    games = (client.play(random.Random(n)) for n, client in enumerate(clients))
    await asyncio.gather(*games, return_exceptions=True)
    seconds = time.perf_counter() - start
    right = sum(follows_the_rules(clients[n : n + 2]) for n in range(0, len(clients), 2))
    handled = await asyncio.wait_for(nuisances, 3 * PATIENCE_SECONDS)
    return seconds, right, handled.count(True), len(handled)


async def measure(viva: str) -> bool:
    arguments = ["serve", "--listen", "127.0.0.1:0", "--patience", str(PATIENCE_SECONDS)]
    server = await asyncio.create_subprocess_exec(viva, *arguments, stdout=subprocess.PIPE)
    try:
        assert server.stdout
        port = int((await server.stdout.readline()).rsplit(b":", 1)[1])
        log = asyncio.ensure_future(server.stdout.read())
        calm, right_alone, _, _ = await hold(port, 0)
        rough, right, handled, nuisances = await hold(port, OF_EACH_NUISANCE)
        status = Path(f"/proc/{server.pid}/status").read_text()
    finally:
        with suppress(ProcessLookupError):
            server.kill()
    await log
    peak_mb = int(status.split("VmHWM:")[1].split()[0]) / 1024
    print(f"alone:            {right_alone} of {GAMES} games right, in {calm:.1f} s")
    print(f"beside nuisances: {right} of {GAMES} games right, in {rough / calm:.2f} times as long")
    print(f"nuisances:        {handled} of {nuisances} ended with ERROR")
    print(f"server's memory:  {peak_mb:.1f} MB at its peak")
    return right_alone == right == GAMES and handled == nuisances and peak_mb < MOST_MB


if __name__ == "__main__":
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4096, most_files), most_files))
    binary = sys.argv[1] if len(sys.argv) > 1 else "target/release/viva"
    sys.exit(0 if asyncio.run(measure(binary)) else 1)
