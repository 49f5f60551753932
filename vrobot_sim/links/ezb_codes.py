"""The bytes of the EZ-B protocol. A command for a port is its code plus the port's number."""

RELEASE_ALL, UNIQUE_ID, EXTENSION, I2C_WRITE, I2C_READ, PING, FIRMWARE_ID, AUDIO = 1, 2, 4, 10, 11, 85, 253, 254
PWM, SERVO_SPEED, HIGH, LOW, READ_DIGITAL, SERVO, READ_ADC, SERIAL_OUT, SONAR = (
    15,
    39,
    100,
    124,
    148,
    172,
    196,
    204,
    228,
)
VERSION_4, BUSY = 4, 78
"""Answers to a ping."""
