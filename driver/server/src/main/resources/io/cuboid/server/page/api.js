// The server's JSON API; see docs/api.md.

// A browser opens six connections to a server, and progress must get through beside the queries.
const QUERIES_AT_ONCE = 4;

const running = new Set();
let loggedOut;

export function whenLoggedOut(handler) {
  loggedOut = handler;
}

/** Aborting the signal hangs up, which stops the server's work. A failure has the SQLState as `state`. */
export async function send(route, body = {}, signal = undefined) {
  const response = await fetch(`api/${route}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    signal?.throwIfAborted();
    throw new Error('The server cannot be reached.');
  });
  if (response.ok) return response;
  const { error, state } = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (response.status === 401 && route !== 'login') loggedOut();
  // Drops the error's position, which is in a request that the user never saw.
  const message = error.replace(/^In the olap request: (Line \d+, column \d+: )?/, '');
  throw Object.assign(new Error(message), { state });
}

export async function call(route, body, signal) {
  return (await send(route, body, signal)).json();
}

export async function query(body, signal) {
  while (running.size >= QUERIES_AT_ONCE) await Promise.race(running);
  const answer = call('olap', body, signal);
  const turn = answer.catch(() => {}).then(() => running.delete(turn));
  running.add(turn);
  return answer;
}
