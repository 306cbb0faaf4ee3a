"""What the `site` spider knows of addresses, pages and schema.org. Nothing here sends a request."""
