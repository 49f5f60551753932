"""package.xml names the ROS interfaces that the code uses."""

import re
import xml.etree.ElementTree as ET

from isolation import ROOT


def test_every_package_of_messages_or_services_is_a_dependency():
    code = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "vrobot_sim").rglob("*.py"))
    used = set(re.findall(r"\b(\w+_(?:msgs|srvs|interfaces))[./](?:msg|srv)\b", code))
    assert {"std_srvs", "sensor_msgs"} <= used
    assert used <= {element.text for element in ET.parse(ROOT / "package.xml").iter("exec_depend")}
