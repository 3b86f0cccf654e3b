"""What Qt's SVG lacks: a size in pixels, stand-in typefaces, alt text and the scene."""

from xml.etree import ElementTree

from engine.look import Size
from ui.charts.type import FAMILY
from ui.figures.carried import SVG_ID, packed
from ui.figures.pages import Page

NAMESPACE = "http://www.w3.org/2000/svg"
# The stand-ins run narrower than Inter, so that labels never meet on a machine without it.
FAMILIES = f"{FAMILY}, Helvetica, Arial, 'Liberation Sans', sans-serif"


def finished_svg(content: bytes, page: Page, size: Size, description: str) -> bytes:
    ElementTree.register_namespace("", NAMESPACE)
    root = ElementTree.fromstring(content)
    root.attrib |= {"width": str(size.width), "height": str(size.height), "role": "img"}
    for old in root.findall(f"{{{NAMESPACE}}}title") + root.findall(f"{{{NAMESPACE}}}desc"):
        root.remove(old)
    for element in root.iter():
        if "font-family" in element.attrib:
            element.set("font-family", FAMILIES)
    additions = {
        "title": page.sheet.title or page.sheet.prompt,
        "desc": description,
        "metadata": packed(page.scene),
    }
    for place, (tag, text) in enumerate(additions.items()):
        root.insert(place, element := ElementTree.Element(f"{{{NAMESPACE}}}{tag}"))
        element.text = text
    element.set("id", SVG_ID)
    finished: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return finished
