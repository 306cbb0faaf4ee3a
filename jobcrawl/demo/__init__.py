"""The whole product against the sandbox, in a folder of its own."""
