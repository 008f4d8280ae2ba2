"""Random programs for script.c, and their races by brute force: a graph of events, and sets of bytes."""
import random
from dataclasses import dataclass, field
from functools import cached_property

MOST_COMMANDS = 512
BUFFER_BYTES = 4096
SUB_BUFFER_STEP = 1024
HOST_BYTES = 4096
OUT_OF_ORDER, READ_ONLY, MAP_READ, MAP_WRITE = 1, 4, 1, 2
WARNING, ERROR = 1, 2
# The forms of script.c's kernel, and two transfers.
LOAD, STORE, UPDATE, ATOMIC, BYTE, LANE, TWO_LANES, VSTORE3, LOOP, FILL, READ = range(1, 12)


def byte_set(start, width, rows=1, slices=1, pitch=0):
    """As the bits of a number. A slice has room for four rows."""
    return sum(((1 << width) - 1) << (start + (row + 4 * layer) * pitch)
               for row in range(rows) for layer in range(slices))


def races_of(result):
    """Claims the findings. Gives each with its grade, by the numbers of its commands, the later first."""
    def number_of(site):
        return int(site["stack"][0]["function"].removeprefix("site_"), 8)

    graded = [(ERROR, result.allow("queue-race")), (WARNING, result.allow("queue-race", "likely", "warning"))]
    return {(number_of(finding["culprit"]), number_of(finding["related"][0])): (grade, finding)
            for grade, findings in graded for finding in findings}


@dataclass
class Touch:
    storage: object
    bytes: int
    writes: bool
    certain: bool = True


@dataclass
class View:
    """A buffer, a sub-buffer, an image that is made from a buffer, or an SVM allocation."""
    number: int
    root: int
    offset: int
    size: int
    read_only: bool = False

    def touch(self, writes, start, *shape):
        return Touch(self.root, byte_set(self.offset + start, *shape), writes)


@dataclass(eq=False)
class Node:
    """A command, a user event, or a moment on the host. It starts once all of `after` have ended."""
    after: list = field(default_factory=list)
    number: int = -1
    queue: int = -1
    is_barrier: bool = False
    unset: bool = False
    has_event: bool = True
    touches: list = field(default_factory=list)

    def ancestors(self):
        seen, fresh = set(), [self]
        while fresh:
            found = set(fresh.pop().after) - seen
            seen |= found
            fresh += found
        return seen

    def is_held(self):
        return self.unset or any(node.unset for node in self.ancestors())


def grade_of(one, other):
    return max((ERROR if a.certain and b.certain else WARNING for a in one.touches for b in other.touches
                if a.storage == b.storage and a.bytes & b.bytes and (a.writes or b.writes)), default=0)


class Program:
    """Most commands that would race are drawn again, so that each program is correct, or nearly. If it is to
    be checked, a launch counts with the bytes that it really touches."""

    def __init__(self, seed, first_number, count, is_checked=False):
        self.is_checked = is_checked
        self.rng = rng = random.Random(seed)
        self.lines, self.commands, self.user_events, self.maps = [], [], [], []
        self.now = Node()
        self.first_number = first_number
        self.carelessness = rng.choice([0, 0.4, 1] if is_checked else [0, 0.1, 0.3])
        self.out_of_order = [rng.random() < 0.4 for _ in range(rng.randint(1, 4))]
        for number, out_of_order in enumerate(self.out_of_order):
            self.say("queue", number, OUT_OF_ORDER * out_of_order)
        self.create_buffers()
        while len(self.commands) + len(self.maps) < count - 1:
            rng.choices([self.try_command, self.wait, self.create_user_event, self.set_user_event],
                        [30, 2, 1, 1])[0]()
        self.end()

    def say(self, *words):
        self.lines.append(" ".join(map(str, ["thread", *words] if self.rng.random() < 0.1 else words)))

    def create_buffers(self):
        self.views = []
        for root in range(3):
            read_only = root == 2
            self.say("buffer", root, READ_ONLY * read_only, BUFFER_BYTES)
            self.views.append(View(root, root, 0, BUFFER_BYTES, read_only))
        for number in range(3, 6):
            parent = self.rng.choice(self.views[:3])
            offset = self.rng.randrange(3) * SUB_BUFFER_STEP
            size = self.rng.choice([SUB_BUFFER_STEP, SUB_BUFFER_STEP + 1, 2 * SUB_BUFFER_STEP])
            self.say("sub-buffer", number, parent.number, offset, size)
            self.views.append(View(number, parent.root, offset, size, parent.read_only))
        self.image, self.allocation = View(6, 0, 0, BUFFER_BYTES), View(7, 7, 0, BUFFER_BYTES)
        self.say("image", self.image.number, self.image.root, BUFFER_BYTES)
        self.say("svm", self.allocation.number, BUFFER_BYTES)

    def learn(self, nodes):
        self.now = Node([self.now, *nodes])

    def create_user_event(self):
        self.user_events.append(Node(number=MOST_COMMANDS + len(self.user_events), unset=True))
        self.say("user-event", self.user_events[-1].number)

    def set_user_event(self):
        unset = [event for event in self.user_events if event.unset]
        if unset:
            event = self.rng.choice(unset)
            event.unset, event.after = False, [self.now]
            self.say("set", event.number)

    def finish(self, queue):
        commands = [command for command in self.commands if command.queue == queue]
        if not any(command.is_held() for command in commands):
            self.say("finish", queue)
            self.learn(commands)

    def wait(self):
        way = self.rng.choice(["finish", "wait", "poll", "callback"])
        free = [command for command in self.commands[-8:] if command.has_event and not command.is_held()]
        if way == "finish" or not free:
            return self.finish(self.rng.randrange(len(self.out_of_order)))
        chosen = self.rng.choices(free, k=self.rng.randint(1, 2) if way == "wait" else 1)
        self.say(way, *([len(chosen)] if way == "wait" else []), *(command.number for command in chosen))
        self.learn(chosen)

    def span(self, size, length=None):
        """Ends that often meet, or miss by one byte."""
        length = length or self.rng.choice([1, 255, 256, 257, 1024])
        start = self.rng.randrange(0, size, 256) + self.rng.choice([-1, 0, 0, 1])
        return min(max(0, start), size - length), length

    def draw_work(self):
        """A command's name, its numbers for script.c, and its touches."""
        rng = self.rng
        name = rng.choice(["read", "write", "read-rect", "write-rect", "fill", "copy", "map", "unmap",
                           "launch", "launch", "launch", "launch", "marker", "barrier",
                           rng.choice(["read-image", "write-image"]),
                           *rng.sample(["read-svm", "write-svm", "fill-svm", "launch-svm"], 2)])
        view, other = rng.choice(self.views), rng.choice(self.views)
        view = {"image": self.image, "svm": self.allocation}.get(name.partition("-")[2], view)
        start, length = self.span(view.size)
        if view is self.image:
            start, length = start // 4 * 4, max(4, length // 4 * 4)
        mapped = any(mapped.root == view.root for mapped, *_ in self.maps)
        if name.startswith(("read", "write")):
            shape = (length, 1, 1, 0)
            if name.endswith("rect"):
                start = 192 * rng.randrange(2) + rng.choice([0, 7])
                shape = rng.randint(7, 9), rng.randint(1, 4), rng.randint(1, 2), rng.choice([16, 32, 48, 64])
            host, length = self.span(HOST_BYTES, shape[0] * shape[1] * shape[2])
            reads = name.startswith("read")
            return (name, [view.number, start, shape[0], host, *shape[1:]],
                    [view.touch(not reads, start, *shape), Touch("host", byte_set(host, length), reads)])
        if name.startswith("fill"):
            return name, [view.number, start, length], [view.touch(True, start, length)]
        if name == "copy" and view.root != other.root:
            to, _ = self.span(other.size, length)
            return (name, [view.number, start, length, other.number, to],
                    [view.touch(False, start, length), other.touch(True, to, length)])
        if name == "map" and not mapped:
            flags = rng.choice([MAP_READ, MAP_WRITE])
            return name, [view.number, start, length, flags], [view.touch(flags == MAP_WRITE, start, length)]
        if name == "unmap" and self.maps:
            return self.unmap_of(*rng.choice(self.maps))
        if name.startswith("launch") and not mapped:
            form = LOAD if view.read_only else rng.choice([LOAD, STORE])
            count = max(1, length // 4)
            first = min(start // 4, view.size // 4 - count)
            whole = Touch(view.root, byte_set(view.offset, view.size), not view.read_only, certain=False)
            touch = view.touch(form == STORE, 4 * first, 4 * count) if self.is_checked else whole
            return name, [view.number, form, first, 1, count, rng.randrange(2)], [touch]
        return name if name == "barrier" else "marker", [], []

    @staticmethod
    def unmap_of(view, command):
        return "unmap", [view.number, command.number], [touch for touch in command.touches if touch.writes]

    def new_command(self, name, queue, waits, touches):
        earlier = [command for command in self.commands if command.queue == queue]
        follows_all = not self.out_of_order[queue] or (name in ("marker", "barrier") and not waits)
        after = [self.now, *waits, *(command for command in earlier if follows_all or command.is_barrier)]
        return Node(after, self.first_number + len(self.commands), queue, name == "barrier", touches=touches)

    def add(self, name, numbers, command, waits, blocking):
        self.say(name, command.number, command.queue, int(blocking), len(waits),
                 *(node.number for node in waits), *(numbers + [0] * 7)[:7])
        self.commands.append(command)
        command.has_event = not (name.startswith("launch") and numbers[5])
        if name == "map":
            self.maps.append((self.views[numbers[0]], command))
        if name == "unmap":
            self.maps = [pair for pair in self.maps if pair[1].number != numbers[1]]
        if blocking:
            self.learn([command])

    def try_command(self):
        rng = self.rng
        name, numbers, touches = self.draw_work()
        events = [command for command in self.commands[-6:] if command.has_event] + self.user_events[-2:]
        waits = rng.sample(events, min(len(events), rng.choice([0, 0, 1, 1, 2])))
        waits += [command for _, command in self.maps if name == "unmap" and command.number == numbers[1]]
        command = self.new_command(name, rng.randrange(len(self.out_of_order)), waits, touches)
        before = command.ancestors()
        rivals = [other for other in self.commands if other not in before and grade_of(other, command)]
        # A rival of a held command may yet be put in order by the host.
        allowed = 0.3 if command.is_held() or all(map(Node.is_held, rivals)) else self.carelessness
        if not rivals or rng.random() < allowed:
            can_block = name.startswith(("read", "write", "map")) and not command.is_held()
            self.add(name, numbers, command, waits, can_block and rng.random() < 0.2)

    def end(self):
        queues = range(len(self.out_of_order))
        while any(event.unset for event in self.user_events):
            self.wait()
            self.set_user_event()
        for queue in queues:
            self.finish(queue)
        for view, mapping in list(self.maps):
            name, numbers, touches = self.unmap_of(view, mapping)
            self.add(name, numbers, self.new_command(name, 0, [], touches), [], False)
        self.finish(0)
        self.say("release")

    @cached_property
    def races(self):
        """The grade of each pair of commands that nothing orders, by their numbers, the later first."""
        before = {command: command.ancestors() for command in self.commands}
        return {(later.number, earlier.number): grade for later in self.commands for earlier in self.commands
                if earlier.number < later.number and earlier not in before[later]
                and later not in before[earlier] and (grade := grade_of(earlier, later))}

    def command(self, number):
        return self.commands[number - self.first_number]
