# CI does not build this file. See docs/hosts/hosting.md.
FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=target=/source pip install --no-cache-dir /source

RUN useradd --system --create-home musterbook && install -d -o musterbook -m 700 /data /backups
USER musterbook
ENV MUSTERBOOK_DATA=/data MUSTERBOOK_BACKUPS=/backups
VOLUME /data /backups

EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/', timeout=5)"]
CMD ["musterbook", "serve", "--host", "0.0.0.0"]
