// Talking to the server.

/** The server's refusal. A fault in a puzzle's text has a `line` and an `excerpt`. */
export class Refusal extends Error {
  constructor({ error, line = null, excerpt = null, inGoal = false }, status = null) {
    super(error);
    Object.assign(this, { line, excerpt, inGoal, status });
  }
}

const gone = () => new Refusal({ error: "The server has stopped. Run “slide play” again." });

async function post(name, body, signal) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  }).catch(() => Promise.reject(gone()));
  if (response.ok) return response;
  const fault = { error: `The server failed (status ${response.status}).` };
  throw new Refusal(await response.json().catch(() => fault), response.status);
}

export async function ask(name, body = {}, signal) {
  return (await post(name, body, signal)).json();
}

/** Runs a search and gives its answer. Aborting `signal` hangs up, which ends the search. */
export async function search(name, body, signal, onProgress = () => {}) {
  const response = await post(name, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) throw gone();
    const lines = value.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.error) throw new Refusal(event);
      if (event.answer) return event.answer;
      onProgress(event.progress);
    }
  }
}
