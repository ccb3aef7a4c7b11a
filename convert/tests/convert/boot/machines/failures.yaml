firstboot: v1
commands:
  - name: succeeds
    script: echo succeeds >>/var/lib/order
  - name: carries-on
    onFailure: continue
    script: |
      false
      echo carries on >>/var/lib/order
      false
  - name: fails-once
    script: |
      echo tries >>/var/lib/order
      test -e /var/lib/tried || { touch /var/lib/tried; false; }
      echo gets through >>/var/lib/order
  - name: waits
    onFailure: continue
    script: echo waits >>/var/lib/order
  - name: waits-too
    script: echo waits too >>/var/lib/order
