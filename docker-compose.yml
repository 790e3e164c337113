# `docker compose up` serves the starter model on http://127.0.0.1:8000. See docs/production.md for the profiles.
name: patentcat

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true

x-standard: &standard
  <<: *confined
  build:
    context: .
    args:
      EXTRAS: ${PATENTCAT_EXTRAS:-}

x-cluster: &cluster
  <<: *confined
  profiles: [cluster]
  build:
    context: .
    args:
      EXTRAS: cluster${PATENTCAT_EXTRAS:+,$PATENTCAT_EXTRAS}
  healthcheck:
    disable: true
  working_dir: /data
  volumes:
    - ${PATENTCAT_MODELS_DIR:-models}:/models:ro
    - ${PATENTCAT_DATA_DIR:-./data}:/data:ro
    - state:/state
    - results:/results
  # Dask runs whatever code it is sent, so it has a network of its own and no published port.
  networks: [cluster]

services:
  patentcat:
    <<: *standard
    ports: ["127.0.0.1:${PATENTCAT_PORT:-8000}:8000"]
    environment:
      PATENTCAT_API_KEY: ${PATENTCAT_API_KEY:-}
      # The port is published on 127.0.0.1 only. If you publish it more widely, remove this line and set a key.
      PATENTCAT_ALLOW_NO_KEY: "1"
      PATENTCAT_ALLOWED_HOSTS: patentcat,${PATENTCAT_ALLOWED_HOSTS:-}
      PATENTCAT_MODEL: ${PATENTCAT_MODEL:-}
      PATENTCAT_PROJECTS: ${PATENTCAT_PROJECTS:-/projects}
      PATENTCAT_WORKERS: ${PATENTCAT_WORKERS:-}
    volumes:
      - ${PATENTCAT_MODELS_DIR:-models}:/models
      - state:/state
      - projects:/projects
    restart: unless-stopped
    stop_grace_period: 130s
    logging:
      driver: local # Rotates the log.

  train:
    <<: *standard
    profiles: [train]
    entrypoint: [patentcat, train]
    command: [--help]
    healthcheck:
      disable: true
    working_dir: /data
    volumes:
      - ${PATENTCAT_MODELS_DIR:-models}:/models
      - ${PATENTCAT_DATA_DIR:-./data}:/data:ro
      - state:/state

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    ports: ["127.0.0.1:9090:9090"]
    configs:
      - source: key
        target: /etc/prometheus/key
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  scheduler:
    <<: *cluster
    entrypoint: [dask, scheduler, --no-dashboard]

  worker:
    <<: *cluster
    entrypoint: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    depends_on: [scheduler]
    deploy:
      replicas: ${PATENTCAT_CLUSTER_WORKERS:-2}

configs:
  key:
    content: ${PATENTCAT_API_KEY:-none}

networks:
  cluster:

volumes:
  models:
  projects:
  state:
  results:
  prometheus:
