"""A real nginx on loopback that ends TLS for `localhost` and forwards to a port, WebSockets included."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

from integration.rig.waiting import wait

NGINX = shutil.which("nginx") or Path(__file__).parents[2] / ".tools/bin/nginx"

CONFIG = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / {{
      proxy_pass http://127.0.0.1:{target};
      proxy_http_version 1.1;
      proxy_set_header Host $http_host;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
    }}
  }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class TlsProxy:
    def __init__(self, desk, target):
        self.desk, self.target, self.port = desk, target, free_port()
        self.url = f"https://localhost:{self.port}"
        self._folder = desk.folder("nginx")
        self.certificate = self._folder / "cert.pem"

    def __enter__(self):
        make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost"
        make += " -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem"
        subprocess.run(make.split(), cwd=self._folder, check=True, capture_output=True)
        config = CONFIG.format(port=self.port, target=self.target)
        # As root, nginx would give its folders to `nobody`, whom a user namespace does not have.
        (self._folder / "nginx.conf").write_text(f"user root root;{config}" if os.geteuid() == 0 else config)
        command = [NGINX, "-p", self._folder, "-c", "nginx.conf", "-e", "stderr"]
        self._process = subprocess.Popen(command, env=self.desk.env)
        wait((self._folder / "nginx.pid").exists, "nginx to listen")
        return self

    def __exit__(self, *exc):
        self._process.terminate()
        self._process.wait()
