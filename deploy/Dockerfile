# From the repository's root: docker build --file deploy/Dockerfile --tag closeup .
FROM node:22-bookworm-slim AS node
FROM rust:1-slim-bookworm AS rust

FROM python:3.12-bookworm AS build
COPY --from=node /usr/local /opt/node
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo PATH=/opt/node/bin:/usr/local/cargo/bin:$PATH
COPY . /source
RUN python -m venv /opt/closeup && /opt/closeup/bin/pip install --no-cache-dir "/source[formats]"

FROM python:3.12-slim-bookworm
# The wheel that reads OpenStreetMap files links to the system's Expat.
RUN apt-get update && apt-get install --yes --no-install-recommends libexpat1 && rm -rf /var/lib/apt/lists
COPY --from=build /opt/closeup /opt/closeup
RUN useradd --system closeup && install --directory --owner closeup --mode 0700 /data
USER closeup
ENV CLOSEUP_DATA=/data PATH=/opt/closeup/bin:$PATH
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["closeup"]
CMD ["serve", "--host", "0.0.0.0"]
