# shellcheck shell=sh
# download PATH [gzip]: fetches the URL on the first line of standard input, with the headers on
# the others. cloud-init's own Python is the one client that every such image has.
#
# As with Ignition, a login in the URL is sent by basic authentication, and a redirect gets no header,
# and the login only if it is relative. A refusal, or a certificate that is bad for another reason than
# the clock, is final. A broken transfer is tried three times, and any other failure without end.
# Python's own errors may quote the URL, so only those of the system are printed in full.
download() {
  mkdir -p "${1%/*}"
  $(sed -n '1s/^#! *//p' "$(command -v cloud-init)") -c 'import base64, gzip, os, re, shutil, ssl, sys, time, unicodedata, http.client, urllib.parse as p, urllib.request as web
def stop(why): sys.exit("%s: %s" % (sys.argv[1], why))
def get(url, *lines):
  at, headers = "", [line.split(b": ", 1) for line in lines]
  for _ in range(30):
    at = p.urljoin(at, p.quote(url, "%/!$&\x27()*+,;=:@[]~?#"))
    u = p.urlsplit(at)
    login, _, host = u.netloc.rpartition("@")
    host = re.sub("[^.:]*[^ -~][^.:]*", lambda m: "xn--" + m[0].encode("punycode").decode(), unicodedata.normalize("NFKC", p.unquote(host)).lower())
    request = web.Request(u._replace(netloc=host, path=u.path or "/").geturl())
    if login: request.add_header("Authorization", b"Basic " + base64.b64encode(p.unquote_to_bytes(login + ":" * (":" not in login))))
    for name, value in headers: request.add_header(name.decode(), value)
    reply = client.open(request, timeout=30) or stop("the redirect is not to HTTP")
    if reply.status not in (301, 302, 303, 307, 308): return reply
    url, headers = reply.headers["Location"].encode("latin-1"), []
  stop("too many redirects")
client = web.OpenerDirector()
client.addheaders = [("User-Agent", "firstboot"), ("Accept", "*/*")]
for handler in web.ProxyHandler, web.HTTPHandler, web.HTTPSHandler: client.add_handler(handler())
os.umask(0o77)
lines, told, tries = sys.stdin.buffer.read().splitlines(), None, 3
while True:
  reply = None
  try:
    reply = get(*lines)
    why, final = "HTTP status %d" % reply.status, reply.status < 500
    if reply.status in (200, 204):
      with open(sys.argv[1], "wb") as out: shutil.copyfileobj(gzip.open(reply) if sys.argv[2:] else reply, out)
      if not reply.length: break
      raise OSError("the download is incomplete")
  except Exception as error:
    cause, tries = error.args[0] if isinstance(error, web.URLError) else error, tries - bool(reply)
    why = cause if isinstance(cause, OSError) else type(cause).__name__
    if reply: final = not tries
    elif isinstance(cause, ssl.SSLError): final = cause.errno == 1 and getattr(cause, "verify_code", 0) != 9
    else: final = not isinstance(cause, (OSError, http.client.BadStatusLine))
  if final: stop(why)
  if str(why) != told: told = str(why); print("%s: %s; trying again" % (sys.argv[1], why), file=sys.stderr)
  time.sleep(2)' "$@"
}
