"""What happens to a real BOINC client. Each runs as a program, in a network namespace of its own:

scenarios.py NAME PROJECT PROGRAM
"""

import os
import re
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from harness import ROOT, fake_gpu, oclgrind_driver, wait_for
from mock_project import Project
from mock_server import Server, block, tags
from stand_in import losses_file, stand_in

PASSWORD = "test"
PATIENCE = 200
FAKE_NVIDIA = block("coproc", tags(type="NVIDIA", count=1, device_nums=3))
# The client refuses a class with "cuda" in its name unless it has found a real driver.
GPU_CLASS = "nvidia"


class Client:
    def __init__(self, server, options="", cpus=1, env=None):
        self.server, self.env = server, env
        self.folder = server.project.folder / "client"
        name = f"127.0.0.1_{server.server_port}"
        self.project_folder = self.folder / "projects" / name
        self.project_folder.mkdir(parents=True)
        options += tags(dont_contact_ref_site=1, no_info_fetch=1, skip_cpu_benchmarks=1, ncpus=cpus)
        options += tags(report_results_immediately=1, no_priority_change=1)
        preferences = tags(disk_interval=1, suspend_cpu_usage=0, run_gpu_if_user_active=1)
        preferences += tags(run_if_user_active=1, run_on_batteries=1, leave_apps_in_memory=1)
        preferences += tags(disk_min_free_gb=0.01, disk_max_used_pct=100)
        for file, text in {
            f"account_{name}.xml": block("account", tags(master_url=server.url, authenticator="k")),
            "cc_config.xml": block("cc_config", block("options", options)),
            "global_prefs_override.xml": block("global_preferences", preferences),
            "gui_rpc_auth.cfg": PASSWORD,
        }.items():
            (self.folder / file).write_text(text)

    def start(self):
        with (self.folder / "log.txt").open("a") as log:
            command = ["boinc", "--dir", self.folder, "--allow_multiple_clients"]
            command += ["--gui_rpc_port", "31416"]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=self.env)

    def command(self, *words):
        command = ["boinccmd", "--host", "127.0.0.1:31416", "--passwd", PASSWORD, *words]
        return subprocess.check_output(command, stderr=subprocess.PIPE, cwd=self.folder, text=True)

    def quit(self):
        self.command("--quit")
        self.process.wait(timeout=PATIENCE)

    def tasks(self):
        """The folders in /proc of the tasks that have a process."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if (process / "cwd").readlink().parent == self.folder / "slots":
                    found.append(process)
            except OSError:
                continue
        return found

    def await_report(self):
        """Left alone, the client looks at a postponed task only once a minute, and reports late."""

        def has_come():
            time.sleep(2)
            self.command("--read_global_prefs_override")
            self.command("--project", self.server.url, "update")
            return list(self.server.reports.values())

        wait_for(lambda: self.server.sent, "a request for work", PATIENCE)
        (report,) = wait_for(has_come, "a report", PATIENCE)
        self.quit()
        return report

    def finish(self):
        """The tasks' reports, once all have succeeded."""
        reports = self.server.reports
        wait_for(lambda: len(reports) == len(self.server.project.jobs()), "reports", PATIENCE)
        self.quit()
        for report in reports.values():
            assert "<exit_status>0<" in report and "<state>5<" in report, report
        return list(reports.values())


def is_computing(task):
    def cpu_ticks():
        return sum(map(int, (task / "stat").read_text().rsplit(")", 1)[1].split()[11:13]))

    before = cpu_ticks()
    time.sleep(0.4)
    return cpu_ticks() - before > 2


def interruptions(project, program):
    project.add_version(program, "spinseek_mt")
    client = Client(Server(project))
    client.start()
    (task,) = wait_for(client.tasks, "a task", PATIENCE)
    wait_for(lambda: is_computing(task), "the task to compute")
    assert re.search(r"/projects/.*/spinseek_\w+_libboinc_api", (task / "maps").read_text())

    client.command("--set_run_mode", "never")
    wait_for(lambda: not is_computing(task), "the task to stand still")
    assert not is_computing(task)
    client.command("--set_run_mode", "auto")
    wait_for(lambda: is_computing(task), "the task to go on")

    client.quit()
    assert not client.tasks()
    client.start()
    reports = client.finish()
    assert any("progress is saved" in report and "resuming from" in report for report in reports)
    assert all("1 thread" in report for report in reports)
    (kept,) = client.project_folder.glob("*_shared.wu")
    assert client.server.downloads.count(kept.name) == 1


def shared_gpu(project, program):
    project.add_version(program, GPU_CLASS)
    client = Client(Server(project, "NVIDIA"), FAKE_NVIDIA, env=fake_gpu(trial_seconds=0.005))
    config = (ROOT / "config/fixed-sleeps/app_config.xml").read_text()
    config = config.replace("spinseek_cuda", GPU_CLASS).replace("</cmdline>", " --typo</cmdline>")
    (client.project_folder / "app_config.xml").write_text(config)
    client.start()
    wait_for(lambda: len(client.tasks()) == 2, "two tasks at once", PATIENCE)
    for report in client.finish():
        assert "Device: fake CUDA GPU 3" in report
        assert re.search(r"--sleepTimeFFT 10000\).* a fixed sleep of 10000 us", report)
        assert "--sleepTimeKern 2000" in report and "--typo" in report


def remaining_time(project, program):
    """The job's estimate is hours too long, and the task takes half a minute."""
    project.run("setup")
    project.sql("UPDATE workunit SET flags = json_set(flags, '$.rsc_fpops_est', '1e14')")
    project.add_version(program, GPU_CLASS)
    client = Client(Server(project, "NVIDIA"), FAKE_NVIDIA, env=fake_gpu(trial_seconds=0.03))
    client.start()
    wait_for(client.tasks, "a task", PATIENCE)

    def figures():
        time.sleep(0.5)
        shown = dict(re.findall(r"(\w[\w ]*): ([\d.]+)\n", client.command("--get_tasks")))
        return float(shown.get("fraction done", 0)) > 0.3 and shown

    shown = wait_for(figures, "some progress", PATIENCE)
    done, elapsed = float(shown["fraction done"]), float(shown["elapsed task time"])
    implied = elapsed * (1 - done) / done
    assert implied / 2 < float(shown["estimated CPU time remaining"]) < 2 * implied, shown
    client.finish()


def vanished_gpu(project, program):
    project.add_version(program, GPU_CLASS)
    client = Client(Server(project, "NVIDIA"), FAKE_NVIDIA, env=fake_gpu(vanish_after=100))
    client.start()
    log = client.folder / "log.txt"
    reason = "postponed for 300 seconds: fake CUDA GPU 3 is gone"
    wait_for(lambda: reason in log.read_text(), "the client to give the reason", PATIENCE)
    client.quit()
    assert not client.server.reports


def opencl_gpu(project, program):
    """The client takes Oclgrind's simulator for a GPU. The system's devices come before it."""
    vendors = shutil.copytree("/etc/OpenCL/vendors", project.folder / "vendors")
    (vendors / "z.icd").write_text(f"{oclgrind_driver()}\n")
    project.add_version(program, "opencl")
    env = os.environ | {"OCL_ICD_VENDORS": str(vendors), "OCL_ICD_PLATFORM_SORT": "none"}
    # It cannot run some of what LLVM's passes produce.
    env["OCLGRIND_BUILD_OPTIONS"] = "-O0 -disable-llvm-passes"
    client = Client(Server(project, "Oclgrind Simulator"), env=env)
    client.start()
    (report,) = client.finish()
    assert re.search("Device: OpenCL.*Oclgrind", report), report


def client_with_losses(project, program, backend, calls=None):
    """Unless the calls are given, the card loses its context at two random ones."""
    driver = stand_in(backend, program.parent)
    driver.keep_cache_in(project.folder / "cache")
    if calls is None:
        (unit,) = project.staged().values()
        calls = driver.random_losses(program.with_name("spinseek"), unit, project.folder, 2)
    env = driver.env(losses=losses_file(project.folder, calls))
    if backend == "opencl":
        project.add_version(program, "opencl")
        return Client(Server(project, driver.card), env=env)
    project.add_version(program, GPU_CLASS)
    # Only the task is to find the driver, so it goes in its project's folder.
    library = Path(env.pop("LD_LIBRARY_PATH"), "libcuda.so.1")
    gpu = block("coproc", tags(type="NVIDIA", count=1, device_nums=driver.device))
    client = Client(Server(project, "NVIDIA"), gpu, env=env)
    shutil.copy(library, client.project_folder)
    return client


def lost_contexts(backend, project, program):
    client = client_with_losses(project, program, backend)
    client.start()
    report = client.await_report()
    losses = report.count("lost its context")
    assert "<exit_status>0<" in report and losses and "resuming from" in report, report
    assert re.findall(r"Launches are 1/(\d+)", report) == ["4", "16"][:losses], report


def hopeless_card(backend, project, program):
    client = client_with_losses(project, program, backend, [1] * 9)
    client.start()
    report = client.await_report()
    assert "<exit_status>3<" in report and report.count("trying again in 30 s") == 3, report
    assert re.search(f"{stand_in(backend, program.parent).card}.* failed 4 times", report), report


lost_cuda, lost_opencl = partial(lost_contexts, "cuda"), partial(lost_contexts, "opencl")
hopeless_cuda, hopeless_opencl = partial(hopeless_card, "cuda"), partial(hopeless_card, "opencl")


def anonymous_platform(project, program):
    client = Client(Server(project))
    bundle = project.package(program, "volunteer")
    subprocess.run(["tar", "-xf", bundle, "-C", client.project_folder], check=True)
    client.start()
    (task,) = wait_for(client.tasks, "a task", PATIENCE)
    wait_for(lambda: is_computing(task), "the task to compute")
    mapped = re.findall(r"/\S*[/_]lib(?:boinc|fmt|hwy|OpenCL|z\.)\S*", (task / "maps").read_text())
    assert mapped and all("/projects/" in path for path in mapped), mapped
    client.finish()
    assert "using anonymous platform" in (client.folder / "log.txt").read_text()


if __name__ == "__main__":
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "the client must not run where it has a network"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    globals()[sys.argv[1]](Project(Path(sys.argv[2])), Path(sys.argv[3]))
