# One image for every role: `start`, `worker`, `gateway` and `sweep`. See docs/deployment.md.
ARG NODE_IMAGE=node:24-trixie-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# The optional packages are compilers and image tools, which a built portal does not load.
RUN node scripts/package.mjs \
  && npm ci --omit=dev --omit=optional --ignore-scripts

FROM ${NODE_IMAGE}
# An embedded database opens only with the major version that made it, so PostgreSQL's is named.
ARG POSTGRES_MAJOR=17
# Debian drops old versions from its archive, so pinning them would break the build.
# hadolint ignore=DL3008
RUN mkdir -p /etc/postgresql-common/createcluster.d \
  && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.d/gatehouse.conf \
  && apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
    bubblewrap ca-certificates git iproute2 "postgresql-${POSTGRES_MAJOR}" \
    python3 python3-pip python3-venv strace tini util-linux zstd \
  && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/gatehouse
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/package.json ./
COPY --from=build /source/bin/gatehouse.mjs bin/
COPY --from=build /source/dist dist
# Not a link: in a clone made on Windows, the script's first line may end in a carriage return.
RUN printf '#!/bin/sh\nexec node /opt/gatehouse/bin/gatehouse.mjs "$@"\n' > /usr/local/bin/gatehouse \
  && chmod 755 /usr/local/bin/gatehouse \
  && chmod -R a+rX package.json bin dist \
  && install -d -o 1000 -g 1000 -m 700 /data

ENV GATEHOUSE_DATA_DIR=/data
USER 1000:1000
WORKDIR /tmp
VOLUME /data
EXPOSE 3000 3737
# tini collects the processes that an audited server leaves behind.
ENTRYPOINT ["tini", "--", "gatehouse"]
CMD ["start", "--host", "0.0.0.0", "--gateway-port", "3737"]
