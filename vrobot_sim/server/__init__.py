"""The page, and the HTTP and WebSocket API behind it. docs/api.md describes that."""
