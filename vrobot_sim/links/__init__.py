"""Virtual boards that speak Firmata and EZ-B, their real twins, and signals over UDP."""
