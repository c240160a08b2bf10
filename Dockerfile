FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Building and rendering a filmed presenter needs `--build-arg MORE_PACKAGES=ffmpeg`.
ARG MORE_PACKAGES=
# llama.cpp needs OpenMP, and tini reaps what MCP servers leave behind.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates libgomp1 tini $MORE_PACKAGES \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data /cache \
  && ln -s /app/dist/cli/main.js /usr/local/bin/compere
COPY --from=build /app /app
RUN chmod +x /app/dist/cli/main.js
USER node
WORKDIR /home/node
ENV COMPERE_HOME=/data COMPERE_CACHE=/cache
VOLUME ["/data", "/cache"]
EXPOSE 4747
HEALTHCHECK --start-period=10m CMD ["node", "-e", "fetch('http://127.0.0.1:4747/readyz').then((r) => process.exit(+!r.ok))"]
ENTRYPOINT ["tini", "--", "compere"]
CMD ["serve", "--host", "0.0.0.0", "--port", "4747"]
