firstboot: v1

variables:
  profile:
    choices: [baseline, strict]
    default: baseline
    description: strict also keeps further kernel modules from loading

sshPasswordLogin: false

files:
  - path: /etc/sysctl.d/90-node.conf
    mode: "0600"
    append: true
    content: |
      kernel.kptr_restrict = 2

commands:
  - name: lock-modules
    when: profile == "strict"
    run: everyBoot
    script: sysctl kernel.modules_disabled=1
