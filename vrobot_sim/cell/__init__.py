"""The arm cell: the dashboard, Modbus and RTDE servers, and the cell controller that is their client."""
