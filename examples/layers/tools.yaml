# One layer for every system. It asks its target where programs go, and whether it can install packages.
firstboot: v1

variables: {}

packages:
  when: target.packageManager
  install: [{name: jq}]

files:
  - path: <%= target.programDirectory %>/node-info
    mode: "0755"
    content: |
      #!/bin/sh
      echo <%= target.osName | quote %>
