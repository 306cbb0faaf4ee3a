FROM python:3.11-slim

# Only the dependencies: an installed jobcrawl would be imported in place of the deployed egg.
COPY requirements.txt /tmp/
RUN pip install --no-cache-dir -r /tmp/requirements.txt "scrapyd>=1.6,<2" && useradd --create-home scrapyd

USER scrapyd
WORKDIR /home/scrapyd
# A pid file would outlive a killed container and keep the next one from starting.
CMD ["scrapyd", "--pidfile="]
