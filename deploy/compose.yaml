# Two nodes on PostgreSQL and NATS, behind Caddy. Set DOMAIN, ADMIN_TOKEN and DATABASE_PASSWORD, then:
#   docker compose --file deploy/compose.yaml up --build
name: closeup

services:
  closeup:
    build: { context: .., dockerfile: deploy/Dockerfile }
    deploy: { replicas: 2 }
    restart: unless-stopped
    stop_grace_period: 15s
    environment:
      CLOSEUP_ADMIN_TOKEN: ${ADMIN_TOKEN:?}
      CLOSEUP_DATABASE_URL: postgresql://closeup:${DATABASE_PASSWORD:?}@postgres/closeup
      CLOSEUP_NATS_URL: nats://nats
      CLOSEUP_PUBLIC_URL: https://${DOMAIN:?}
      CLOSEUP_TRUSTED_PROXIES: 172.28.0.0/16
    depends_on:
      nats: { condition: service_started }
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment: { POSTGRES_USER: closeup, POSTGRES_PASSWORD: "${DATABASE_PASSWORD:?}" }
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, --host, localhost, --username, closeup], interval: 2s, retries: 30 }

  nats:
    image: nats:2
    restart: unless-stopped
    command: [--jetstream]

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes: [caddy:/data]
    configs: [{ source: caddy, target: /etc/caddy/Caddyfile }]

configs:
  caddy:
    content: |
      {
        log {
          exclude http.log.error http.handlers.reverse_proxy
        }
      }
      ${DOMAIN:?} {
        encode gzip
        reverse_proxy {
          dynamic a closeup 8000
          lb_try_duration 15s
        }
      }

networks:
  default:
    ipam: { config: [{ subnet: 172.28.0.0/16 }] }

volumes: { caddy: {}, postgres: {} }
