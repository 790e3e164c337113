ARG PYTHON=3.11

FROM python:${PYTHON}-slim AS build
# Optional parts, with commas between: encoder, deep-serve, cluster.
ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml README.md ./
COPY app app
COPY training training
COPY projects projects
COPY cli cli
COPY models models
RUN python -m venv --without-pip /opt/patentcat \
 && pip --python /opt/patentcat/bin/python install --no-cache-dir ".${EXTRAS:+[$EXTRAS]}"

FROM python:${PYTHON}-slim
RUN useradd --uid 10001 --no-create-home patentcat \
 && install -d -o patentcat -g patentcat /models /projects /state /results
COPY --from=build /opt/patentcat /opt/patentcat
# /state keeps the compiled kernels, the CPC title list and downloaded encoders.
ENV PATH=/opt/patentcat/bin:$PATH \
    PATENTCAT_HOST=0.0.0.0 \
    PATENTCAT_MODELS=/models \
    NUMBA_CACHE_DIR=/state/kernels \
    XDG_CACHE_HOME=/state/cache \
    XDG_DATA_HOME=/state/data
USER 10001
VOLUME ["/models", "/state"]
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=180s CMD ["python", "-c", \
    "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.getenv('PATENTCAT_PORT') or 8000)); c.request('GET', '/ready'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["patentcat"]
CMD ["serve"]
