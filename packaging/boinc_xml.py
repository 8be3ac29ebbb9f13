"""How a server and a client are told of the application."""

import xml.etree.ElementTree as ET

from app_files import ROOT, Application

# The client's name for each kind of GPU in the plan classes.
COPROCESSORS = {"nvidia": "NVIDIA", "amd": "ATI", "intel": "intel_gpu"}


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
    """Linux from that glibc on, or Windows 10 and 11. min_libc_version would refuse Windows."""
    tens, ones = divmod(glibc[1], 10)
    return rf"libc {glibc[0]}\.({tens}[{ones}-9]|[{tens + 1}-9][0-9])|, \(10\.00\."


def plan_classes(*applications: Application) -> ET.Element:
    """Those that some of these builds can serve, with the needs of all."""
    classes = ET.parse(ROOT / "config/plan_class_spec.xml").getroot()
    cuda_majors = [each.cuda_major for each in applications if each.cuda_major]
    for plan_class in list(classes):
        if plan_class.find("cuda") is not None and not cuda_majors:
            classes.remove(plan_class)
    for cuda in classes.iter("min_cuda_version"):
        cuda.text = f"{max(cuda_majors)}000"
    if glibcs := [each.glibc for each in applications if each.glibc]:
        for systems in classes.iter("os_regex"):
            systems.text = os_regex(max(glibcs))
    return classes


def version_xml(application: Application) -> bytes:
    root = ET.Element("version")
    ET.SubElement(root, "api_version").text = application.api_version
    add(root, "file", physical_name=application.program.physical_name, main_program=None)
    for file in application.libraries:
        add(
            root,
            "file",
            physical_name=file.physical_name,
            logical_name=file.logical_name,
            copy_file=None,
        )
    licenses = application.licenses
    add(root, "file", physical_name=licenses.physical_name, logical_name=licenses.logical_name)
    return as_bytes(root)


def app_info_xml(application: Application, version_number: int) -> bytes:
    """One app version for the CPU and for each kind of GPU. The client skips what it lacks."""
    root = ET.Element("app_info")
    add(root, "app", name="spinseek")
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
            add(
                version,
                "file_ref",
                file_name=file.physical_name,
                open_name=file.logical_name,
                copy_file=None,
            )
    return as_bytes(root)
