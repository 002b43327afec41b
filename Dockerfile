# A worker: see docs/workers.md. The bundle holds its libraries, so the image needs no node_modules and no Electron.
FROM node:26-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

FROM node:26-slim
WORKDIR /opt/longshore
COPY --from=build /source/package.json ./
COPY --from=build /source/bin/longshore.js bin/
COPY --from=build /source/dist/*.js /source/dist/THIRD-PARTY.txt dist/
USER node
ENTRYPOINT ["node", "/opt/longshore/bin/longshore.js", "worker"]
