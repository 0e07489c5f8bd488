"""Running the product on a saved file."""

from support.product import SOURCE, values

SEEDS = SOURCE / "fuzz/seeds"
MIB = 2**20


def seed(name):
    return (SEEDS / name).read_text()


class Saved:
    def __init__(self, accelctl, directory):
        self.accelctl = accelctl
        self.path = directory / "saved"
        accelctl.flags = ["--machine", str(self.path)]

    def holding(self, content):
        self.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.accelctl

    def listing(self, content, *words):
        """Without the events' times, which are those of the run."""
        listing = self.holding(content).json("list", *words)
        for device in listing["devices"]:
            for event in device["events"]:
                del event["time"]
        return listing

    def devices(self, content, *words):
        return self.holding(content).devices(*words)

    def warnings(self, content, *words):
        return [problem["message"] for problem in self.listing(content, *words)["problems"]]

    def sample(self, content, *words):
        return self.holding(content).json("sample", "--fields", "all", *words)["devices"]

    def readings(self, content, *words):
        return [values(device) for device in self.sample(content, *words)]

    def refusal(self, content, *words):
        done = self.holding(content).run("list", *words, status=2)
        assert done.stdout == ""
        return done.stderr
