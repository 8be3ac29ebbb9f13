"""A task's slot, with the test in the client's place.

It speaks the client's protocol, so that a test can send any message at any moment.
"""

import mmap
import re
import shutil

from harness import fake_gpu, wait_for

CHANNEL_BYTES = 1024
CONTROL, HEARTBEAT, STATUS = 0, 4 * CHANNEL_BYTES, 5 * CHANNEL_BYTES
KEY = "0123456789abcdef0123456789abcdef"
GPU = "<gpu_type>NVIDIA</gpu_type>\n<gpu_device_num>2</gpu_device_num>\n<ncpus>0.05</ncpus>"


class Slot:
    shared_memory = "<shm_key>-1</shm_key>"

    def __init__(self, folder, unit, start):
        self.folder, self.start = folder / "slot", start
        self.folder.mkdir()
        self.unit, self.result = shutil.copy(unit.path, folder / "input"), folder / "output"
        (self.folder / "unit.wu").write_text("<soft_link>../input</soft_link>\n")
        (self.folder / "result").write_text("<soft_link>../output</soft_link>\n")
        with (self.folder / "boinc_mmap_file").open("w+b") as file:
            file.truncate(8 * CHANNEL_BYTES)
            self.shared = mmap.mmap(file.fileno(), 0)

    def run(self, program, *flags, init=GPU, env=None, **gpu):
        (self.folder / "init_data.xml").write_text(
            f"<app_init_data>\n{self.shared_memory}\n<authenticator>{KEY}</authenticator>\n"
            f"<checkpoint_period>1</checkpoint_period>\n{init}\n</app_init_data>\n"
        )
        self.shared[:] = bytes(len(self.shared))
        self.process = self.launch(program, flags, env or fake_gpu(**gpu))

    def launch(self, program, flags, env):
        return self.start(program, *flags, cwd=self.folder, env=env)

    def send(self, message):
        wait_for(lambda: self.shared[CONTROL] == 0, "the last message to be taken")
        self.shared[CONTROL + 1 : CONTROL + 2 + len(message)] = message.encode() + b"\0"
        self.shared[CONTROL] = 1

    def next_fraction(self):
        """The task reports once a second."""
        while True:
            wait_for(lambda: self.shared[STATUS], "a status message")
            status = self.shared[STATUS + 1 : STATUS + CHANNEL_BYTES].split(b"\0")[0].decode()
            self.shared[STATUS] = 0
            if found := re.search(r"<fraction_done>(.*?)<", status):
                return float(found[1])

    def beat(self):
        """Without this a task leaves after 30 s."""
        message = b"\1<heartbeat/>\0"
        self.shared[HEARTBEAT : HEARTBEAT + len(message)] = message

    def wait(self, status=0):
        def has_ended():
            self.beat()
            return self.process.poll() is not None

        wait_for(has_ended, "the task's end", 120)
        assert self.process.returncode == status, self.text("stderr.txt")
        assert KEY not in self.text("stderr.txt")
        return self.text("stderr.txt")

    def text(self, name):
        path = self.folder / name
        return path.read_text(errors="replace") if path.exists() else ""
