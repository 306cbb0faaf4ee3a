"""The app for Celery's own commands: `celery -A jobcrawl.sweeps.app inspect active`."""

import sys

from scrapy.settings import Settings

from jobcrawl.errors import BadInput
from jobcrawl.sweeps.schedule import create_app

_settings = Settings()
_settings.setmodule("jobcrawl.settings")
try:
    app = create_app(_settings)
except BadInput as error:
    sys.exit(f"Error: {error}")
