ARG BASE=python:3.13-slim
FROM ${BASE}

# git reads the base commit.
RUN apt-get update \
    && apt-get install -y --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/*

# Two environments, so that the `install` input can't disturb govbench's dependencies, or they the guard's.
COPY requirements.txt /opt/action/
RUN python3 -m venv /opt/govbench \
    && python3 -m venv /opt/guard \
    && /opt/govbench/bin/pip install --no-cache-dir --disable-pip-version-check --no-deps --only-binary :all: \
        -r /opt/action/requirements.txt

COPY entrypoint.py /opt/action/
COPY corpora /opt/action/corpora
COPY govbench /opt/action/govbench
RUN /opt/govbench/bin/python -m compileall -q /opt/action/govbench

# Exec form: /bin/sh would drop the INPUT_ variables that have hyphens. No USER: the runner's mounts need root.
ENTRYPOINT ["/opt/govbench/bin/python", "-E", "-s", "/opt/action/entrypoint.py", "/opt/guard/bin/python"]
