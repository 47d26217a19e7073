# Drydock with every tool of a rehearsal, for a machine that cannot run them itself. docs/install.md shows its use.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /drydock ./cmd/drydock

FROM mambaorg/micromamba:2.3.2 AS conda

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git && rm -rf /var/lib/apt/lists/*
COPY --from=conda /bin/micromamba /usr/local/bin/
COPY --from=build /drydock /usr/local/bin/
ENV DRYDOCK_TOOLS=/opt/drydock
# Open to all, since the container runs as whoever owns the project's folder, and may need one more provider.
RUN drydock tools install deploy rehearse nomad traefik && chmod -R a+rwX "$DRYDOCK_TOOLS" && rm -rf /root/.npm
ENV HOME=/tmp
USER nobody
WORKDIR /project
ENTRYPOINT ["drydock"]
