import os
import runpy
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from socketserver import BaseRequestHandler, TCPServer

import pytest
from celery import Celery
from django.utils.module_loading import import_string

import turing.settings
from tests.support.processes import INKLING
from turing import environment


def test_djangos_deployment_check_is_clean_behind_https_and_no_migration_is_missing(tmp_path):
    env = os.environ | {
        "DJANGO_SETTINGS_MODULE": "turing.settings",
        "INKLING_HOME": str(tmp_path),
        "INKLING_URL": "https://ink.example.org",
    }
    subprocess.run([*INKLING, "check", "--deploy", "--fail-level", "WARNING"], env=env, check=True)
    subprocess.run([*INKLING, "makemigrations", "--check", "--skip-checks"], env=env, check=True)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("INKLING_URL", "ink.example.org"),
        ("INKLING_URL", "https://example.org/ink"),
        ("INKLING_DATABASE_URL", "user:secret@host/name"),
        ("INKLING_REDIS_URL", "localhost:6379"),
        ("INKLING_HOME", __file__),
    ],
    ids=["no scheme", "a path", "database", "redis", "a file as home"],
)
def test_a_mistaken_variable_is_named_in_one_line(variable, value):
    command = [sys.executable, "-c", "import turing.settings"]
    done = subprocess.run(
        command, env=os.environ | {variable: value}, capture_output=True, text=True
    )
    [line] = done.stderr.splitlines()
    assert done.returncode and variable in line and "secret" not in line


def test_no_middleware_needs_an_event_loop(settings):
    assert all(getattr(import_string(name), "sync_capable", True) for name in settings.MIDDLEWARE)


def test_celery_refuses_a_redis_whose_certificate_nobody_vouches_for(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with TCPServer(("127.0.0.1", 0), BaseRequestHandler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("INKLING_REDIS_URL", f"rediss://127.0.0.1:{server.server_address[1]}/0")
        app = Celery(set_as_current=False, fixups=[])
        app.config_from_object(runpy.run_path(turing.settings.__file__), namespace="CELERY")
        with pytest.raises(Exception, match="CERTIFICATE_VERIFY_FAILED"):
            app.connection_for_write().connect()
        server.shutdown()


def test_starting_together_makes_one_secret_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(environment.secret_key, [tmp_path] * 8))
    assert len(key) >= 50
