"""Just enough of a BOINC server for the real client, on loopback.

It fills in the project's own templates and version.xml as the real one would.
"""

import hashlib
import re
import subprocess
import textwrap
import threading
import time
import xml.etree.ElementTree as ET
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PLATFORM = "x86_64-pc-linux-gnu"


def tags(**values):
    return "".join(f"<{name}>{value}</{name}>\n" for name, value in values.items())


def block(name, body):
    return f"<{name}>\n{body}</{name}>\n"


def hex_lines(data):
    return "\n".join([*textwrap.wrap(data.hex(), 64), "."]) + "\n"


def openssl(*arguments, **options):
    return subprocess.run(
        ["openssl", *arguments], capture_output=True, check=True, **options
    ).stdout


class Server(ThreadingHTTPServer):
    """With a GPU type, the app version asks for one such GPU."""

    def __init__(self, project, gpu_type=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.project, self.gpu_type = project, gpu_type
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.files = project.staged()
        self.key = project.folder / "key.pem"
        openssl("genrsa", "-out", self.key, "1024")
        self.sent = False
        self.reports = {}
        self.downloads = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def public_key(self):
        modulus = openssl("rsa", "-in", self.key, "-noout", "-modulus").split(b"=")[1]
        numbers = int(modulus, 16).to_bytes(128, "big") + (65537).to_bytes(128, "big")
        return "1024\n" + hex_lines(numbers)

    def file_info(self, name, extra="", signed=False):
        data = self.files[name].read_bytes()
        md5 = hashlib.md5(data).hexdigest()
        if signed:
            signature = openssl("pkeyutl", "-sign", "-inkey", self.key, input=md5.encode())
            extra += block("file_signature", hex_lines(signature))
        facts = tags(name=name, download_url=self.url + name, md5_cksum=md5, nbytes=len(data))
        return block("file_info", facts + extra)

    def app_version(self, folder):
        version = ET.parse(folder / "version.xml")
        files = references = ""
        for entry in version.iter("file"):
            name = entry.findtext("physical_name")
            self.files[name] = folder / name
            is_main = entry.find("main_program") is not None
            files += self.file_info(name, "<executable/>\n" * is_main, signed=True)
            use = "<main_program/>\n" * is_main
            use += "".join(tags(open_name=tag.text) for tag in entry.iter("logical_name"))
            references += block("file_ref", tags(file_name=name) + use)
        facts = tags(app_name="spinseek", version_num=100, platform=PLATFORM, flops=1e10)
        facts += tags(plan_class=folder.name.split("__")[1], avg_ncpus=0.05 if self.gpu_type else 1)
        facts += tags(api_version=version.findtext("api_version"))
        if self.gpu_type:
            facts += block("coproc", tags(type=self.gpu_type, count=1))
        return files + block("app_version", facts + references)

    def job(self, job, version):
        name = job["wu_name"]
        inputs = ET.parse(self.project.folder / job["wu_template"])
        files = references = ""
        for entry, use in zip(inputs.iter("file_info"), inputs.iter("file_ref"), strict=True):
            file = entry.findtext("physical_name", job["input"])
            files += self.file_info(file, "<sticky/>\n" * (entry.find("sticky") is not None))
            references += block(
                "file_ref", tags(file_name=file, open_name=use.findtext("open_name"))
            )
        limits = tags(**{key: value for key, value in job.items() if key.startswith("rsc_")})
        workunit = tags(name=name, app_name="spinseek") + limits + references

        result = tags(name=f"{name}_0", wu_name=name, report_deadline=int(time.time()) + 86400)
        outputs = (self.project.folder / job["result_template"]).read_text()
        outputs = re.sub("</?output_template>", "", outputs)
        outputs = outputs.replace("<OUTFILE_0/>", f"{name}_0_r1234_0")
        outputs = outputs.replace("<UPLOAD_URL/>", self.url + "upload")
        outputs = outputs.replace("<result>\n", "<result>\n" + result + version)
        return files + block("workunit", workunit) + outputs

    def work(self, request):
        ((exact,),) = self.project.sql("SELECT fraction_done_exact FROM app")
        reply = block("app", tags(name="spinseek", fraction_done_exact=exact))
        if "<platform_name>anonymous" in request:
            version = tags(platform=PLATFORM, version_num=100, plan_class="spinseek_mt")
        else:
            (folder,) = self.project.folder.glob("offered__*")
            reply += self.app_version(folder)
            version = tags(
                platform=PLATFORM, version_num=100, plan_class=folder.name.split("__")[1]
            )
        return reply + "".join(self.job(job, version) for job in self.project.jobs())

    def schedule(self, request):
        reply = tags(project_name="test", hostid=1, request_delay=1)
        for report in re.findall(r"<result>.*?</result>", request, re.DOTALL):
            name = re.search("<name>(.*?)<", report)[1]
            self.reports[name] = report
            reply += block("result_ack", tags(name=name))
        if not self.sent:
            self.sent = True
            reply += block("code_sign_key", self.public_key()) + self.work(request)
        return block("scheduler_reply", reply)

    def receive(self, body):
        if b"<get_file_size>" in body:
            return block("data_server_reply", tags(status=0, file_size=0))
        header, payload = body.split(b"<data>\n", 1)
        name = re.search(rb"<name>(\w+)<", header)[1].decode()
        (self.project.upload / name).write_bytes(payload)
        return block("data_server_reply", tags(status=0))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        file = self.server.files.get(self.path[1:])
        self.server.downloads.append(self.path[1:])
        page = f"<scheduler>{self.server.url}scheduler</scheduler>\n"
        self.answer(file.read_bytes() if file else page.encode())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/upload":
            self.answer(self.server.receive(body).encode())
        else:
            self.answer(self.server.schedule(body.decode(errors="replace")).encode())

    def log_message(self, *arguments):
        pass
