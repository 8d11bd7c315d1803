# CI does not build or run this file. See docs/hosts/hosting.md.
services:
  musterbook:
    build: .
    init: true
    stop_grace_period: 45s  # A server that stops may take a last backup.
    restart: unless-stopped
    ports:
      # Loopback only: a proxy on this machine brings HTTPS.
      - "127.0.0.1:8000:8000"
    environment:
      DATABASE_URL: postgresql://musterbook@database/musterbook
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password of your choice}
      MUSTERBOOK_URL: ${MUSTERBOOK_URL:-}
      MUSTERBOOK_PROXIES: ${MUSTERBOOK_PROXIES:-}
      MUSTERBOOK_SIGN_UP: ${MUSTERBOOK_SIGN_UP:-}
      MUSTERBOOK_DAILY_BACKUPS: ${MUSTERBOOK_DAILY_BACKUPS:-}
      MUSTERBOOK_MAIL_FROM: ${MUSTERBOOK_MAIL_FROM:-}
      EMAIL_URL: ${EMAIL_URL:-}
    volumes:
      - data:/data
      # A folder of this machine, so that `docker compose down --volumes` leaves the backups.
      - &backups ${BACKUPS_FOLDER:-./backups}:/backups
    depends_on:
      backups-folder:
        condition: service_completed_successfully
      database:
        condition: service_healthy

  # Docker makes a missing folder for root. This gives it to the server's user, and ends.
  backups-folder:
    build: .
    user: root
    network_mode: none
    command: ["install", "--directory", "--owner", "musterbook", "--mode", "700", "/backups"]
    volumes:
      - *backups

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: musterbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password of your choice}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "musterbook"]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
