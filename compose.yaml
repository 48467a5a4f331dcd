# A deployed site with HTTPS on one machine. docs/deployment.md says what goes in .env.
name: inkling

x-inkling: &inkling
  build: .  # with no `image`, so that each service gets a tag of its own
  restart: unless-stopped
  volumes: [home:/var/lib/inkling]
  environment:
    INKLING_URL: https://${DOMAIN:?set it in .env}
    INKLING_SECRET_KEY: ${SECRET_KEY:?set it in .env}
    INKLING_DATABASE_URL: postgres://inkling:${POSTGRES_PASSWORD:?set it in .env}@postgres/inkling
    INKLING_REDIS_URL: redis://valkey:6379/0
    # Safe because only the proxy can reach the web port.
    FORWARDED_ALLOW_IPS: "*"

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

  web:
    <<: *inkling
    command: serve --host 0.0.0.0 --processes ${PROCESSES:-2}
    depends_on:
      postgres: { condition: service_healthy }
      valkey: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/health/')"]
      interval: 10s
      start_period: 5m  # an upgrade's migrations come first

  worker:
    <<: *inkling
    command: worker
    deploy: { replicas: "${WORKERS:-2}" }
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: inkling
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, inkling]
      interval: 3s

  # It holds nothing that the database does not, so it needs no disk.
  valkey:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, ""]

volumes:
  certificates:
  database:
  home:
