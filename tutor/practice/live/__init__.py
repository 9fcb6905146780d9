"""The practice WebSocket, over which takes arrive."""
