global:
  scrape_interval: 15s

scrape_configs:
  - job_name: patentcat
    # docker-compose.yml writes PATENTCAT_API_KEY to this file. A service with no key ignores it.
    authorization:
      credentials_file: /etc/prometheus/key
    static_configs:
      - targets: ["patentcat:8000"]
