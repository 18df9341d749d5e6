FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

# Temporal's native core needs glibc and the system's certificates, so Alpine will not do.
FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/package.json /app/lapse.schema.json /app/
COPY --from=build /app/deploy /app/deploy
COPY --from=build /app/dist /app/dist
RUN chmod +x /app/dist/bin/lapse.js && ln -s /app/dist/bin/lapse.js /usr/local/bin/lapse
USER 1000
WORKDIR /etc/lapse
EXPOSE 8722
ENTRYPOINT ["lapse"]
CMD ["worker"]
