import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def examples_of(content):
    schema = content.get("schema", {})
    named = [example["value"] for example in content.get("examples", {}).values()]
    return [*named, *([content["example"]] if "example" in content else []), *schema.get("examples", [])]


def test_every_example_in_the_api_succeeds(server):
    """Questions and practice need a class around them, and are tested with one."""
    sent = set()
    for path, methods in server.http.get("/openapi.json").json()["paths"].items():
        for method, call in methods.items():
            if {"questions", "practice"} & set(call["tags"]):
                continue
            for content in call.get("requestBody", {}).get("content", {}).values():
                for example in examples_of(content):
                    run = server.desk() if path.startswith("/api/desks/") else server.run()
                    if example == {"do": "undo"}:
                        run.do("edit", training={"rate": 0.25})
                    body = example if isinstance(example, str) else json.dumps(example)
                    answer = server.http.request(method, path.format(id=run.id), content=body, headers=run.auth)
                    assert answer.is_success, (path, example, answer.text)
                    sent.add(path)
    assert sent >= {f"/api/{name}" for name in ("trace", "train", "tables", "sweep", "runs", "runs/{id}/commands")}


def test_the_docs_page_runs_an_example_with_nothing_from_outside(server, browser):
    troubles, requested = [], []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{server.url}/docs")
        page.locator(".opblock").first.wait_for()
        assert [each["id"] for each in Axe().run(page).response["violations"]] == []
        for name, words in (("train", '"converged"'), ("sweep", '"done"'), ("tables", '"preview"')):
            call = page.locator(".opblock", has=page.locator(f'[data-path="/api/{name}"]'))
            call.locator(".opblock-summary-control").click()
            if name == "tables":
                call.locator("[type=file]").set_input_files(
                    {"name": "t.csv", "mimeType": "text/csv", "buffer": b"x,y\n1,2\n"}
                )
            call.get_by_role("button", name="Execute").click()
            expect(call.locator(".live-responses-table")).to_contain_text(words, timeout=30_000)
    assert troubles == []
    assert [url for url in requested if not url.startswith((server.url, "data:"))] == []
