/** Loopback names resolve, `shop.test` is loopback under a name that is not a secure context, and nothing else exists. */
export const OFFLINE_RESOLVER_FLAG =
  '--host-resolver-rules=MAP shop.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

/** For `CARTWRIGHT_CHROME_FLAGS`, which is shell text. */
export const OFFLINE_CHROME_FLAGS = `--no-proxy-server '${OFFLINE_RESOLVER_FLAG}'`;
