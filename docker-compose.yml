# Settings come from a file named .env beside this one: see docs/hosting.md.
services:
  app:
    build: .
    init: true
    restart: unless-stopped
    depends_on:
      db:
        condition: service_healthy
    environment:
      DATABASE_URL: postgresql://brink@db/brink
      # Apart from the URL, where punctuation in it would have to be escaped.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD=a-long-random-word in a file named .env}
      BRINK_URL: ${BRINK_URL:-}
      BRINK_SECRET_KEY: ${BRINK_SECRET_KEY:-}
      BRINK_RATE_LIMIT: ${BRINK_RATE_LIMIT:-}
      BRINK_WEBHOOK_HOSTS: ${BRINK_WEBHOOK_HOSTS:-}
      BRINK_DISCORD_TOKEN: ${BRINK_DISCORD_TOKEN:-}
      BRINK_PROXIES: ${BRINK_PROXIES:-172.29.71.100}
    ports:
      - ${BRINK_LISTEN:-127.0.0.1:8000}:8000
    volumes:
      - data:/data

  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: brink
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP: while the image makes its database, a passing server already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=brink]
      interval: 3s
      retries: 20
    volumes:
      - database:/var/lib/postgresql/data

  caddy:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    environment:
      BRINK_URL: ${BRINK_URL:-}
    # The shell removes a trailing slash, which Caddy rejects as a path.
    command: [sh, -c, 'exec caddy reverse-proxy "--from=$${BRINK_URL%/}" --to=app:8000']
    networks:
      default:
        # Fixed, so that the app can believe this one address about who its visitors are.
        ipv4_address: 172.29.71.100
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.71.0/24

volumes:
  certificates:
  data:
  database:
