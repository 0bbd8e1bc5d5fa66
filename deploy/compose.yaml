# The whole product on one machine: portal, worker, gateway and database. See docs/deployment.md.
#   docker compose -f deploy/compose.yaml up --build
name: gatehouse

services:
  gatehouse:
    build:
      context: ..
    command: [start, --host, 0.0.0.0]
    # Any other setting, as NAME=value lines.
    env_file:
      - path: .env
        required: false
    environment:
      PORT: ${GATEHOUSE_PORT:-3000}
      GATEHOUSE_GATEWAY_PORT: ${GATEHOUSE_GATEWAY_PORT:-3737}
      GATEHOUSE_URL: ${GATEHOUSE_URL:-http://127.0.0.1:${GATEHOUSE_PORT:-3000}}
    # The worker calls the gateway at the address that clients use, so a port is the same inside and outside.
    ports:
      - 127.0.0.1:${GATEHOUSE_PORT:-3000}:${GATEHOUSE_PORT:-3000}
      - 127.0.0.1:${GATEHOUSE_GATEWAY_PORT:-3737}:${GATEHOUSE_GATEWAY_PORT:-3737}
    volumes:
      - data:/data
      - /tmp
    read_only: true
    cap_drop: [ALL]
    # The sandbox makes user namespaces and mounts a /proc of its own. Docker's defaults refuse both.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    shm_size: 256m
    pids_limit: 4096
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - fetch('http://127.0.0.1:' + process.env.PORT + '/api/health').then((reply) => process.exit(+!reply.ok))
      interval: 30s
      timeout: 10s
      start_period: 2m
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  data:
