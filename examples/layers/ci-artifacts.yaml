# Puts an unreleased build of Kubernetes on a node, before any of the provider's own commands.
firstboot: v1

variables:
  ciVersion:
    description: The build, such as v1.35.0-alpha.1.20+0123456789abcd
  controlPlane:
    type: boolean
    description: Whether the node is a control plane
  ciUrl:
    default: https://storage.googleapis.com/k8s-release-dev/ci
    description: Where builds are kept
  architecture:
    choices: [amd64, arm64]
    default: amd64
    description: The node's processor
  binDirectory:
    default: /usr/bin
    description: Where the image has kubeadm

files:
  - path: /etc/kubernetes/ci-artifacts.sh
    mode: "0755"
    content: |
      #!/bin/bash
      set -euo pipefail
      version=<%= ciVersion | quote %>
      from=<%= ciUrl | quote %>/${version}/bin/linux/<%= architecture %>

      program() {
        curl -fsSL --retry 5 -o "/var/tmp/$1" "${from}/$1"
        install -m 0755 "/var/tmp/$1" <%= binDirectory | quote %>
      }
      image() {
        curl -fsSL --retry 5 "${from}/$1.tar" | ctr -n k8s.io images import -
        ctr -n k8s.io images tag --force \
          "registry.k8s.io/$1-<%= architecture %>:${version//+/_}" "registry.k8s.io/$1:${version//+/_}"
      }

      program kubeadm
      program kubectl
      program kubelet
      image kube-proxy
      <% if controlPlane %>
      image kube-apiserver
      image kube-controller-manager
      image kube-scheduler
      <% endif %>

commands:
  - name: ci-artifacts
    position: first
    after: [containerd.service]
    script: bash /etc/kubernetes/ci-artifacts.sh
