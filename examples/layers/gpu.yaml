firstboot: v1

variables:
  gpuModules:
    type: list
    items: string
    default: [nvidia, nvidia_uvm]
    description: Kernel modules of the image's GPU driver

files:
  - path: /etc/motd
    append: true
    content: |
      With GPUs
  - path: /etc/modules-load.d/gpu.conf
    content: |
      <% for module in gpuModules %>
      <%= module %>
      <% endfor %>

commands:
  - name: check-gpu
    position: {before: report}
    script: nvidia-smi
