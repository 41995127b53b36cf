FROM python:3.13-slim-trixie

# pygraphviz's wheel links to these libraries. PNG and PDF files need fonts, Chinese included.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        fontconfig libglib2.0-0 libx11-6 libxext6 libxrender1 \
        fonts-dejavu-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

# Dependencies first, so that a change to the code reuses this layer.
COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src

RUN useradd --create-home --uid 1000 dtree
USER 1000
WORKDIR /home/dtree

ENV STREAMLIT_SERVER_HEADLESS=true
EXPOSE 8501
# Under a base path, the health check moves with the app.
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import os, urllib.request as r; \
base = os.getenv('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'); \
r.urlopen('http://127.0.0.1:8501/' + os.path.join(base, '_stcore/health'))"]

# Every interface of the container; `docker run -p` decides who can reach it.
CMD ["dtree", "--host", "0.0.0.0", "--port", "8501"]
