"""Free text, made plain and safe to keep."""

from jobcrawl.normalize.characters import repair_characters
from jobcrawl.normalize.contacts import mask_contacts
from jobcrawl.normalize.markup import strip_markup
from jobcrawl.normalize.memo import memoized


def clean_text(text: str) -> str:
    """Plain text with no blank lines and no contact details."""
    if not text:
        return ""
    lines = repair_characters(strip_markup(text)).split("\n")
    return mask_contacts("\n".join(filter(None, map(str.strip, lines))))


@memoized
def clean_line(text: str) -> str:
    """The same, for a title, a name or a tag."""
    return mask_contacts(" ".join(repair_characters(strip_markup(text)).split()))
