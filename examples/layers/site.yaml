proxy: http://proxy.example.net:3128
admins:
  ops:
    - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb ops@example.com
