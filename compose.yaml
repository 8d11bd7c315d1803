# CI does not build or run this file. See docs/hosts/hosting.md.
services:
  musterbook:
    build: .
    init: true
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
      MUSTERBOOK_MAIL_FROM: ${MUSTERBOOK_MAIL_FROM:-}
      EMAIL_URL: ${EMAIL_URL:-}
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy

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
