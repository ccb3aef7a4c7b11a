firstboot: v1
users:
  - name: app
units:
  - name: slow.service
    enabled: true
    contents: |
      [Unit]
      After=multi-user.target
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'sleep 1; echo slow >>/var/lib/order'
      [Install]
      WantedBy=multi-user.target
  - name: firstboot-command-every.service
    dropins: [{name: a.conf, contents: "[Service]\nEnvironment=WORD=every\n"}]
  - name: firstboot-command-restarted.service
    dropins: [{name: a.conf, contents: "[Service]\nRestart=on-failure\n"}]
commands:
  - name: z-first
    after: [slow.service]
    script: |
      cd /var/lib
      export WORD=first
      sh -c 'echo "$WORD in $PWD"' >>order
      setsid sh -c 'sleep 1; echo survived >/var/lib/background' &
  - name: every
    run: everyBoot
    script: echo $WORD >>/var/lib/order
  - name: as-user
    user: app
    environment:
      PORT: 8080
      AWKWARD: " $HOME %n \"a\" 'b' `c` \\n\\\n#é\t"
    script: printf '%s|' "$(id -un)" "$PORT" "$AWKWARD" >>"$HOME/seen"
  - name: own-path
    environment: {p: keepme, PATH: /opt/app/bin}
    script: |
      mode=$(/bin/stat -c '%a %U' /var/lib/firstboot/commands/own-path.environment)
      echo "$p $PATH $mode" >/var/lib/environment
  - name: one-attempt
    onFailure: continue
    environment: {WORD: ZZSECRET}
    script: grep -rl "$WORD" /var/lib/firstboot /etc >/var/lib/left; [ "$WORD" = ZZSECRET ]
  - name: restarted
    onFailure: continue
    script: echo tries >>/var/lib/restarted; [ $(wc -l </var/lib/restarted) = 2 ]
  - name: python
    interpreter: python3 -u
    script: print("python", file=open("/var/lib/order", "a"))
  - name: shebang
    script: |
      #!/usr/bin/env bash
      words=(from bash)
      sleep 2
      echo "${words[@]}" >>/var/lib/order
