import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect
from tiny import TEXT

TOKEN = "open-sesame"


@contextmanager
def serving(model, *options):
    command = [sys.executable, "-m", "tacitly", "serve", "--port", "0", "--model", model, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            news = next(line for line in server.stderr if line.startswith("Serving"))
            address = re.search(r"http://127\.0\.0\.1:\d+", news)[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


@pytest.fixture(scope="module")
def client(tiny_joint):
    with serving(tiny_joint) as client:
        yield client


@pytest.fixture(scope="module")
def guarded(tiny_joint):
    with serving(tiny_joint, "--token", TOKEN, "--max-queue", "1", "--max-body", "2000") as client:
        yield client


def test_the_routes_answer_as_the_library_does(client, parser):
    record = {"id": 7, "text": TEXT, "model": "/etc/passwd"}
    assert client.post("/parse", json=record).json() == parser(record).to_dict()
    filtered = client.post("/parse?type=Implicit&sense=Cause&sense=Contrast", json=record).json()
    assert len(filtered["relations"]) == 2
    assert client.post("/features", json=record).json().items() >= parser(TEXT).features().items()
    pair = {"arg1": "We left.", "arg2": "Fog fell.", "context": ["Night fell."]}
    assert client.post("/classify", json=pair).json()["relations"] == [
        parser.classify(**pair).to_dict()
    ]
    assert client.get("/health").json()["status"] == "ok"
    assert client.get("/docs").status_code == 200


def test_many_clients_get_what_one_would(client):
    def ask(number):
        return client.post("/parse", json={"text": TEXT * (1 + number % 3)}).json()

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, range(48))) == list(map(ask, range(3))) * 16


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/parse", b"{", "not valid JSON"),
        ("/parse", b"\xff", "not UTF-8"),
        ("/parse", b'{"text": "\\ud800"}', "half of a character"),
        ("/parse", b'{"text": "a"} {"text": "b"}', "more follows"),
        ("/features", b"[" * 100_000, "nested too deeply"),
        ("/parse?sense=Caus", b'{"text": ""}', "Did you mean"),
        ("/parse?min_confidence=nan", b'{"text": ""}', "min_confidence"),
        ("/parse?min-confidence=1", b'{"text": ""}', "min-confidence"),
        ("/classify", b'{"text": "We left."}', "nothing to label"),
        ("/classify", b'{"arg1": "We left."}', "arg2"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_bad_request_is_explained(client, path, body, message):
    response = client.post(path, content=body)
    assert response.status_code == 422 and message in response.json()["detail"]


@pytest.mark.parametrize("header", [{"Host": "example.org"}, {"Origin": "https://example.org"}])
def test_other_sites_cannot_use_a_local_server(client, header):
    assert client.post("/parse", json={"text": ""}, headers=header).status_code == 403


def test_the_token_and_the_limits_hold(guarded):
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    for wrong in ({}, {"Authorization": "Bearer open"}, {"Authorization": "Bearer é".encode()}):
        assert guarded.post("/parse", json={"text": ""}, headers=wrong).status_code == 401
    for body in (b" " * 2001, iter([b" " * 1500] * 2)):
        assert guarded.post("/parse", content=body, headers=bearer).status_code == 413
    with socket.create_connection(("127.0.0.1", guarded.base_url.port)) as slow:
        head = f"Host: a\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: 9\r\n\r\n"
        slow.sendall(f"POST /parse HTTP/1.1\r\n{head}".encode())
        assert any(guarded.get("/health").json()["requests"] for _ in range(1000))
        busy = guarded.post("/parse", json={"text": ""}, headers=bearer)
        assert (busy.status_code, busy.headers["Retry-After"]) == (503, "1")
    assert not all(guarded.get("/health").json()["requests"] for _ in range(1000))
    assert guarded.post("/parse", json={"text": ""}, headers=bearer).status_code == 200


def test_the_page_asks_for_the_token_and_draws_a_pasted_text(guarded, browser):
    page = browser.new_page()
    page.goto(str(guarded.base_url))
    page.get_by_role("textbox", name="Text").fill(f"{TEXT}\n\n<i>Fog</i>")
    page.get_by_role("button", name="Parse").click()
    expect(page.locator("form [role=status]")).to_contain_text("token")
    page.get_by_label("Token").fill(TOKEN)
    page.get_by_role("button", name="Parse").click()
    expect(page.locator(".mark.suggested").first).to_have_text("because")
    expect(page.locator("article")).to_contain_text("<i>Fog</i>")


def test_a_port_in_use_is_reported(run, client):
    outcome = run("serve", "--port", client.base_url.port)
    assert outcome.code == 1 and "Choose another --port" in outcome.err
