"""A report as a browser shows it."""

import json
from contextlib import contextmanager
from functools import partial

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from tests import build
from tests.support import ROOT

MISSING = "\N{EN DASH}"
FULL, NONE = "\N{CHECK MARK}", "\N{MULTIPLICATION X}"
LLVM = json.loads((ROOT / "fixtures" / "llvm.json").read_text())


def llvm_kernels(name):
    readings = [LLVM["code_objects"][key] for key in LLVM["files"][name]]
    return [
        kernel | {"code_size": reading["functions"][kernel[".name"]][1]}
        for reading in readings
        for note in reading["notes"]
        for kernel in note["amdhsa.kernels"]
    ]


def numbered_kernels(total):
    return build.code_object(*(build.kernel(f"k{n:04}", sgpr_count=n % 50) for n in range(total)))


class Page:
    def __init__(self, driver, result):
        self.driver, self.status = driver, result.status

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)
        return self._once_drawn()

    def _once_drawn(self):
        WebDriverWait(self.driver, 60, 0.02).until(lambda _: self.texts("main:not([hidden]), #loading.error"))
        return self

    def back(self):
        before = self.driver.current_url
        self.driver.back()
        WebDriverWait(self.driver, 60, 0.02).until(lambda _: self.driver.current_url != before)

    @contextmanager
    def narrowed(self, width):
        """Gives the width that the browser allowed."""
        if self.driver.name == "firefox":
            resize = partial(self.driver.set_window_size, height=1000)
        else:  # Its windows are at least 500 pixels wide.

            def resize(width):
                metrics = {"width": width, "height": 1000, "deviceScaleFactor": 1, "mobile": False}
                self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

        resize(width)
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
        try:
            yield self.evaluate("innerWidth")
        finally:
            resize(1300)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector)

    def rows(self, selector):
        cells = "[...row.children].map(cell => cell.textContent.trim())"
        return self.evaluate(f"[...document.querySelectorAll(arguments[0])].map(row => {cells})", selector)

    def records(self, table):
        titles = self.texts(f"{table} thead tr:first-child th")
        return [dict(zip(titles, row, strict=True)) for row in self.rows(f"{table} tbody tr:not(.folder)")]

    def column(self, title):
        return [record[title] for record in self.records("#kernel-table")]

    def is_in_view(self, selector):
        """Whether the browser would show the middle of the element's first line, without scrolling."""
        script = """(node => {
          const box = node.getBoundingClientRect();
          return node.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 8));
        })(arguments[0])"""
        return self.evaluate(script, self.find(selector))

    def type(self, selector, text):
        box = self.find(selector)
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(text)

    def reload(self):
        self.driver.refresh()
        return self._once_drawn()

    def sort(self, title):
        self.driver.find_element("xpath", f"//th/button[.='{title}']").click()

    def press(self, *keys):
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)

    @property
    def summary(self):
        return {name: rest for name, *rest in self.rows("#summary a")}

    @property
    def focused(self):
        return self.driver.switch_to.active_element

    @property
    def selected(self):
        return self.texts("#details h3")[0]
