// What the solver has to say, and its progress bar.

import { byId, html, setText } from "../dom.js";
import { counted, number } from "../words.js";

/** `tone` is "plain", "good", "hint", "unsolvable", "stopped" or "error"; `offer` adds a button. */
export function say(tone, heading, detail = "", offer = null) {
  const parts = [html("strong", {}, heading), " ", html("span", {}, detail)];
  if (offer) {
    const button = html("button", { type: "button", class: "link" }, offer.label);
    button.addEventListener("click", offer.action);
    parts.push(" ", button);
  }
  byId("status").dataset.tone = tone;
  byId("status").replaceChildren(...parts);
}

export function sayNothing() {
  delete byId("status").dataset.tone;
  byId("status").replaceChildren();
}

export const isSaying = (tone) => byId("status").dataset.tone === tone;

export function showSearching(isSearching) {
  byId("searching").hidden = !isSearching;
  byId("take").hidden = true;
  byId("progress").removeAttribute("value");
  setText("progress-text", "Searching…");
}

/** No search knows how far it has to go, so the bar shows how much of its time is used. */
export function showProgress({ states, depth, seconds, limit, best, least }) {
  if (limit) byId("progress").value = seconds / limit;
  byId("take").hidden = !best;
  const facts = best
    ? [`best ${number(best)}, at least ${number(least)}`]
    : [states > 1 && counted(states, "position"), depth && `depth ${depth}`];
  facts.push(`${Math.floor(seconds)}\u00a0s${limit ? ` of at most ${limit}` : ""}`);
  setText("progress-text", facts.filter(Boolean).join(" · "));
}
