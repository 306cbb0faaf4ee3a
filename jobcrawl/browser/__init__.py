"""Sends a spider's requests from a tab of the person's own browser, over the plain DevTools protocol."""
