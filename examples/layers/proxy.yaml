firstboot: v1

variables:
  proxy:
    description: The URL of the HTTP proxy
  noProxy:
    type: list
    items: string
    default: [localhost, 127.0.0.1]
    description: Hosts and networks that are reached directly

files:
  - path: /etc/motd
    append: true
    content: |
      Behind a proxy
  - path: /etc/proxy.env
    mode: "0600"
    content: |
      HTTPS_PROXY=<%= proxy %>
      NO_PROXY=<%= noProxy | join(",") %>

units:
  - name: containerd.service
    dropins:
      - name: proxy.conf
        contents: |
          [Service]
          EnvironmentFile=/etc/proxy.env
