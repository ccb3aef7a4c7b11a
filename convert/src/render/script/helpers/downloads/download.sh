# shellcheck shell=sh
# download PATH [gzip]: fetches the URL on the first line of standard input, with the headers on
# the others. cloud-init's own Python is the one client that every such image has. As with Ignition,
# a refusal is final and any other failure is tried again, here for ten minutes.
download() {
  mkdir -p "${1%/*}"
  $(sed -n '1s/^#! *//p' "$(command -v cloud-init)") -c 'import gzip, shutil, sys, time, urllib.request as web
url, *headers = sys.stdin.read().splitlines()
request = web.Request(url)
for header in headers: request.add_unredirected_header(*header.split(": ", 1))
end = time.monotonic() + 600
while True:
  try: reply = web.urlopen(request, timeout=30); break
  except OSError as error:
    if getattr(error, "code", 500) < 500 or time.monotonic() > end: sys.exit("%s: %s" % (sys.argv[1], error))
    time.sleep(2)
with open(sys.argv[1], "wb") as out: shutil.copyfileobj(gzip.open(reply) if sys.argv[2:] else reply, out)
if reply.length: sys.exit("%s: the download is incomplete" % sys.argv[1])' "$@"
}
