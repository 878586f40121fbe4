# From the repository's root: docker build --file deploy/Dockerfile --tag emend .

FROM debian:12 AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates
WORKDIR /src
COPY . .
RUN ./run package

FROM debian:12-slim
COPY --from=build /src/build/emend_*.deb /tmp/
RUN apt-get update \
 && apt-get install --yes --no-install-recommends /tmp/emend_*.deb \
 && rm -rf /tmp/emend_*.deb /var/lib/apt/lists/* \
 && useradd --system --user-group --uid 741 emend \
 && install --directory --owner emend --group emend --mode 0700 /var/lib/emend
USER emend
# On these addresses the server does not start without a token, and TLS or EMEND_BEHIND_PROXY.
ENV EMEND_LISTEN=0.0.0.0:7411 \
    EMEND_HTTP=0.0.0.0:7412 \
    EMEND_JOURNAL=/var/lib/emend/journal.db
VOLUME /var/lib/emend
EXPOSE 7411 7412
ENTRYPOINT ["emend"]
CMD ["serve"]
