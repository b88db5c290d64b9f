"""Documents for the HTML report, and a reader of it that needs no browser."""

import json
from datetime import date, timedelta
from html.parser import HTMLParser

from support import ALWAYS_OK, heading, rule, vetbox, write

MARKUP = "\"'></style></title><script>alert(1)</script><img src=//x.test onerror=alert(1)>"
EMPTY_ELEMENTS = {"meta", "link", "br"}


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []
        self.classes = set(self.attributes.get("class", "").split())

    @property
    def text(self):
        return "".join(c if isinstance(c, str) else c.text for c in self.children)

    def all(self, name=None):
        """The elements beneath with that tag or class."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                found += [child] * (name in {None, child.tag, *child.classes}) + child.all(name)
        return found

    def texts(self, name):
        return [each.text for each in self.all(name)]

    def percent(self, name):
        return float(dict(p.split(":") for p in self.attributes["style"].split(";"))[name][:-1])


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element(None, {})]

    def handle_starttag(self, tag, attributes):
        self.open[-1].children.append(element := Element(tag, attributes))
        self.open += [element] * (tag not in EMPTY_ELEMENTS)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, text):
        self.open[-1].children.append(text)


def read_page(text):
    """The page's main element, once its tags match, each link leads somewhere, and nothing in it can
    run or fetch."""
    reader = Reader()
    reader.feed(text)
    [root] = reader.open
    for each in root.all():
        assert each.tag not in ("script", "img", "iframe", "form")
        assert each.attributes.get("href", "#").startswith(("#", "data:"))
        assert not [name for name in each.attributes if name.startswith(("on", "src"))]
    assert "url(" not in root.texts("style")[0]
    anchors = [each.attributes["id"] for each in root.all() if "id" in each.attributes]
    assert len(anchors) == len(set(anchors))
    assert {each.attributes["href"][1:] for each in root.all("a")} <= set(anchors)
    [main] = root.all("main")
    return main


def page(*arguments):
    return read_page(vetbox("validate", *arguments, "--format", "html").out)


def page_of(document, policy=None, *flags, name="d.json"):
    policy = write("p.toml", policy or heading() + ALWAYS_OK)
    return page(write(name, document), "--policy", policy, *flags)


def banner(shown):
    """Its colour, its verdict and its headline."""
    [found] = shown.all("banner")
    [colour] = found.classes - {"banner"}
    return colour, *found.texts("verdict"), *found.texts("h1")


def terms(shown, name):
    """The first list of terms with that class, as a dictionary."""
    listed = shown.all(name)[0]
    return dict(zip(listed.texts("dt"), listed.texts("dd"), strict=True))


def cells(table):
    """The text of each cell of each row below the head."""
    return [[cell.text for cell in row.children] for row in table.all("tbody")[0].all("tr")]


def target(shown, link):
    name = link.attributes["href"][1:]
    return next(each for each in shown.all() if each.attributes.get("id") == name)


def is_open(holder):
    """Whether the first fold inside it starts open."""
    return "open" in holder.all("details")[0].attributes


def task(number, **more):
    start = date(2027, 1, 4) + timedelta(number)
    made = {"id": f"T{number}", "name": f"Step {number}", "crew_size": 2}
    made |= {"start": str(start), "end": str(start + timedelta(1))}
    return made | {"depends_on": [f"T{number - 1}"] * (number > 0)} | more


def long_schedule(count):
    """The task in the middle does not wait for the last."""
    tasks = [task(number) for number in range(count)]
    tasks[-1]["depends_on"] = []
    tasks[count // 2]["depends_on"].append(tasks[-1]["id"])
    return write("long.json", {"project": "Long", "tasks": tasks})


def marked_up_arguments():
    """Markup wherever text can come from: the name, the policy, and all three kinds of chart."""
    row = dict.fromkeys(["id", "name", "severity", "status", "owner", "due", MARKUP], MARKUP)
    document = {
        "project": MARKUP,
        "currency": MARKUP,
        "tasks": [task(0) | row | {"depends_on": [MARKUP]}],
        "items": [row | {"amount": 1}],
        "findings": [row],
    }
    quoted = json.dumps(MARKUP)
    policy = heading("schedule").replace(
        '"test"', f"{quoted}\nversion = {quoted}\ndescription = {quoted}"
    )
    policy += rule("required", scope="items[]", fields=["x"]) + f"description = {quoted}\n"
    policy += rule("enum", "<i>", scope="tasks[]", field="name", allowed=[0])
    policy += rule("share", "S", items="tasks", matching="true", max_pct=0, saying=MARKUP)
    policy += 'showing = "{self.name}"\n'
    return write("<img src=x onerror=alert(1)>.json", document), "--policy", write("p.toml", policy)
