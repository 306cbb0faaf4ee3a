# Redis, ClickHouse and one scrapyd for a fleet. docs/fleet.md explains it. This file has not been run.
# Ports are published on loopback only: other machines come in through an SSH tunnel.
name: jobcrawl

services:
  redis:
    image: redis:7.4
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    restart: unless-stopped

  clickhouse:
    image: clickhouse/clickhouse-server:25.8
    environment:
      CLICKHOUSE_USER: jobcrawl
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:9000:9000"]
    ulimits:
      nofile: 262144
    volumes: ["clickhouse:/var/lib/clickhouse"]
    restart: unless-stopped

  scrapyd:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    depends_on: [redis, clickhouse]
    init: true
    environment:
      # Whoever can reach scrapyd can run code on it.
      SCRAPYD_USERNAME: jobcrawl
      SCRAPYD_PASSWORD: ${SCRAPYD_PASSWORD:?set it in .env}
      SCRAPYD_BIND_ADDRESS: 0.0.0.0
      REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379/0
      CLICKHOUSE_URL: clickhouse://jobcrawl:${CLICKHOUSE_PASSWORD}@clickhouse:9000/jobcrawl
      JOBCRAWL_CONSENT: ${JOBCRAWL_CONSENT:-}
      JOBCRAWL_PROXIES: ${JOBCRAWL_PROXIES:-}
      JOBCRAWL_ALERTS: ${JOBCRAWL_ALERTS:-}
    ports: ["127.0.0.1:6800:6800"]
    volumes: ["scrapyd:/home/scrapyd"]
    restart: unless-stopped

volumes:
  redis:
  clickhouse:
  scrapyd:
