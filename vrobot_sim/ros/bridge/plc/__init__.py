"""The dashboard, Modbus and RTDE servers of the bridge, which reach a robot by its topics and services."""
