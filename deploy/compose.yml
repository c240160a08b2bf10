# Three nodes on PostgreSQL, behind nginx with TLS. docs/deployment.md has the steps.
name: compere

services:
  database:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: compere
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, compere]
      interval: 2s
      retries: 30

  compere:
    build: ..
    restart: unless-stopped
    deploy: { replicas: 3 }
    # A node drains for up to 25 s.
    stop_grace_period: 35s
    command:
      [
        serve,
        --host,
        0.0.0.0,
        --port,
        "4747",
        --config,
        /etc/compere.yml,
        --public-url,
        "${PUBLIC_URL:?Set it in .env}",
      ]
    # The providers' keys go there too.
    env_file: .env
    environment:
      COMPERE_DATABASE_URL: postgres://compere:${POSTGRES_PASSWORD}@database/compere
      COMPERE_SECRET_KEY: ${COMPERE_SECRET_KEY:?Set it in .env}
      COMPERE_API_TOKEN: ${COMPERE_API_TOKEN:?Set it in .env}
    volumes: ["./config.yml:/etc/compere.yml:ro", "cache:/cache"]
    depends_on:
      database: { condition: service_healthy }

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["443:443"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro", "./tls:/etc/nginx/tls:ro"]
    depends_on:
      # nginx looks the nodes' addresses up only when it starts.
      compere: { condition: service_healthy, restart: true }

volumes:
  database:
  cache:
