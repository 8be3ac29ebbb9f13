"""How a server and a client are told of the application."""

import copy
import re
import xml.etree.ElementTree as ET

from app_files import ROOT, Application

# The client's name for each kind of GPU in the plan classes.
COPROCESSORS = {"nvidia": "NVIDIA", "amd": "ATI", "intel": "intel_gpu", "apple_gpu": "apple_gpu"}

# The web preferences choose among these percentages of a core for a GPU task, as
# boinc/server/spinseek_prefs.inc has them.
CPU_PERCENTS = (40, 67, 100)


def add(parent: ET.Element, tag: str, **children: str | None) -> ET.Element:
    element = ET.SubElement(parent, tag)
    for name, text in children.items():
        ET.SubElement(element, name).text = text
    return element


def as_bytes(root: ET.Element) -> bytes:
    """BOINC's parsers want a tag on each line, and some take no space in an empty one."""
    ET.indent(root)
    return ET.tostring(root, encoding="unicode").replace(" />", "/>").encode() + b"\n"


def os_regex(glibc: tuple[int, int]) -> str:
    """Linux from that glibc on, Windows 10 and 11, or macOS from 13 on, which is Darwin 22.

    min_libc_version would refuse the other systems.
    """
    tens, ones = divmod(glibc[1], 10)
    linux = rf"libc {glibc[0]}\.({tens}[{ones}-9]|[{tens + 1}-9][0-9])"
    return linux + r"|, \(10\.00\.|^(2[2-9]|[3-9][0-9])\.[0-9]+\.[0-9]+$"


def serves(application: Application, plan_class: ET.Element) -> bool:
    if plan_class.find("cuda") is not None and not application.cuda_major:
        return False
    gpu = plan_class.findtext("gpu_type")
    return gpu is None or gpu in application.platform.gpus


def with_cpu_percent(plan_class: ET.Element, percent: int) -> ET.Element:
    """The same class for the volunteers whose preferences reserve this much of a core."""
    texts = {
        "name": f"{plan_class.findtext('name')}_cpu{percent}",
        "avg_ncpus": f"{percent / 100:g}",
        "project_prefs_regex": f"^{percent}$",
    }
    other = ET.Element("plan_class")
    other.extend(copy.copy(tag) for tag in plan_class if tag.tag != "project_prefs_default_true")
    for tag in other:
        tag.text = texts.get(tag.tag, tag.text)
    return other


def plan_classes(*applications: Application) -> ET.Element:
    """Those that some of these builds can serve, with the needs of all."""
    classes = ET.Element("plan_classes")
    for plan_class in ET.parse(ROOT / "config/plan_class_spec.xml").getroot():
        if not any(serves(each, plan_class) for each in applications):
            continue
        classes.append(plan_class)
        if usual := plan_class.findtext("project_prefs_regex"):
            others = (each for each in CPU_PERCENTS if not re.search(usual, str(each)))
            classes.extend(with_cpu_percent(plan_class, percent) for percent in others)
    for cuda in classes.iter("min_cuda_version"):
        cuda.text = f"{max(each.cuda_major or 0 for each in applications)}000"
    if glibcs := [each.glibc for each in applications if each.glibc]:
        for systems in classes.iter("os_regex"):
            systems.text = os_regex(max(glibcs))
    return classes


def version_xml(application: Application) -> bytes:
    root = ET.Element("version")
    ET.SubElement(root, "api_version").text = application.api_version
    add(root, "file", physical_name=application.program.physical_name, main_program=None)
    for file in application.libraries:
        add(root, "file", physical_name=file.physical_name)
    licenses = application.licenses
    add(root, "file", physical_name=licenses.physical_name, logical_name=licenses.logical_name)
    return as_bytes(root)


def app_info_xml(application: Application, version_number: int) -> bytes:
    """One app version for the CPU and for each kind of GPU. The client skips what it lacks."""
    root = ET.Element("app_info")
    add(root, "app", name="spinseek", fraction_done_exact=None)
    add(root, "file_info", name=application.program.physical_name, executable=None)
    for file in application.libraries:
        add(root, "file_info", name=file.physical_name)

    # On NVIDIA the first class will do, since the program tries CUDA and then OpenCL.
    by_gpu: dict[str | None, ET.Element] = {}
    for plan_class in plan_classes(application):
        by_gpu.setdefault(plan_class.findtext("gpu_type"), plan_class)
    for gpu, plan_class in by_gpu.items():
        version = add(
            root,
            "app_version",
            app_name="spinseek",
            version_num=str(version_number),
            api_version=application.api_version,
            plan_class=plan_class.findtext("name"),
            avg_ncpus=plan_class.findtext("avg_ncpus", "1"),
        )
        if gpu:
            add(version, "coproc", type=COPROCESSORS[gpu], count="1")
        add(version, "file_ref", file_name=application.program.physical_name, main_program=None)
        for file in application.libraries:
            add(version, "file_ref", file_name=file.physical_name)
    return as_bytes(root)
