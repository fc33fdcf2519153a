# From the root of a clone that has a .env: docker compose -f docs/deploy/compose.yaml up -d --build
services:
  bot:
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
    env_file: ../../.env
    volumes:
      - type: volume
        source: data
        target: /data
    init: true
    # Replies in progress finish first.
    stop_grace_period: 90s
    restart: unless-stopped

volumes:
  data:
    name: puyorank-data
