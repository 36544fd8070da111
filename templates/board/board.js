// Follows the store's changes, sends forms without leaving the page, and adds keys.
"use strict";

const POLL_MS = 1000;
const token = new URLSearchParams(location.search).get("token") ?? "";

/** @type {(selector: string, root?: ParentNode) => HTMLElement | null} */
const one = (selector, root = document) => root.querySelector(selector);
/** @type {(selector: string) => HTMLInputElement[]} */
const inputs = (selector) => [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(selector))];

const main = /** @type {HTMLElement} */ (one("main"));
const notice = /** @type {HTMLElement} */ (one("#notice"));
const toast = /** @type {HTMLElement} */ (one("#toast"));
let toastTimer = 0;
/** Updates and answers run one after another, so that none acts on a page that is about to go. */
let queue = Promise.resolve();
let stopped = false;

/** @param {() => Promise<void>} work */
function enqueue(work) {
  queue = queue.then(work).catch(() => {
    stopped = true;
    show(notice, "The board has stopped. Run `handoff board` again, and open its new address.");
  });
  return queue;
}

/** @type {(place: HTMLElement, text: string, button?: [string, () => void]) => void} */
function show(place, text, button) {
  place.replaceChildren(text);
  place.hidden = false;
  if (button) place.append(" ", Object.assign(document.createElement("button"), { textContent: button[0], onclick: button[1] }));
}

/** @type {(text: string, failed: boolean, button?: [string, () => void]) => void} */
function say(text, failed, button) {
  show(toast, text.charAt(0).toUpperCase() + text.slice(1).trimEnd(), button);
  toast.classList.toggle("failed", failed);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), failed ? 20000 : 8000);
}

function countSelected() {
  const [count, label, [all]] = [inputs(".pick:checked").length, one("#selected"), inputs("#all")];
  if (label) label.textContent = count ? `${count} selected` : "Select all";
  if (all) all.checked = count > 0 && count === inputs(".pick").length;
}

/** The box of the entry that has the focus. */
const current = () => inputs(".question:focus-within .pick")[0];

/** Puts `fresh` in place of the page, and keeps what was typed, ticked, opened and focused.
 * @param {HTMLElement} fresh */
function swap(fresh) {
  const kept = inputs("main :is(input, textarea, details)[id]");
  const [focused, position] = [document.activeElement, inputs(".pick").indexOf(current())];
  const following = inputs(".pick").slice(Math.max(position, 0));
  const caret = inputs("main :is(textarea, [type=text]):focus").map((field) => [field.selectionStart, field.selectionEnd])[0];
  main.replaceChildren(...fresh.childNodes);
  for (const old of kept) {
    const now = document.getElementById(old.id);
    if (now) now.replaceWith(old.matches("details") ? Object.assign(now, { open: old.hasAttribute("open") }) : old);
    // Text whose field is gone would be lost with it.
    else if (old.matches("textarea") && old.value) show(notice, `This changed while you were typing. Your text: ${old.value}`);
  }
  countSelected();
  if (focused instanceof HTMLElement && focused.isConnected) {
    focused.focus({ preventScroll: true });
    if (caret) /** @type {HTMLInputElement} */ (focused).setSelectionRange(caret[0], caret[1]);
  } else if (position >= 0) {
    (following.find((box) => box.isConnected) ?? inputs(".pick").at(-1))?.focus();
  }
}

/** A newer version of a plan is shown only when it is `wanted`: an approval is of what was read.
 * @param {boolean} wanted */
async function refresh(wanted) {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const fresh = one("main", page);
  if (!fresh) throw new Error("refused");
  main.dataset.version = fresh.dataset.version;
  const [held, now] = [main, fresh].map((root) => one("[data-holds]", root)?.dataset.holds);
  if (!wanted && held && now && held !== now) {
    return show(notice, `Version ${now} of this plan has arrived.`, ["Show it", () => enqueue(() => refresh(true))]);
  }
  notice.hidden = true;
  swap(fresh);
}

async function poll() {
  if (document.hidden) return;
  const response = await fetch(`/version?token=${token}`);
  if (!response.ok) throw new Error("refused");
  if ((await response.text()) !== main.dataset.version) await refresh(false);
}

const takeBackButton = () => one("#latest li:first-child :is([value=reopen], [value=unpin])");

function takeBack() {
  const button = takeBackButton();
  if (button) button.click();
  else say("The latest answer has nothing to take back. Change it under “Latest answers”.", true);
}

/** @type {(form: HTMLFormElement, button: HTMLButtonElement) => Promise<void>} */
async function send(form, button) {
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  body.set("action", button.value);
  const [why] = inputs("#why");
  if (why) body.set("why", why.value);
  const picked = form.id === "bulk" ? inputs(".pick:checked") : [];
  if (form.id === "bulk") body.set("ids", (picked.length ? picked : [current()]).map((box) => box?.value ?? "").join(","));
  // `form.action` would be the buttons of that name.
  const response = await fetch(form.getAttribute("action") ?? "", { method: "POST", body });
  const text = await response.text();
  if (!response.ok) return say(text, true);
  for (const box of picked) box.checked = false;
  for (const field of inputs("#feedback")) field.value = "";
  if (why && button.value === "drop") why.value = "";
  await refresh(true);
  say(text, false, takeBackButton() ? ["Take back", takeBack] : undefined);
}

main.addEventListener("submit", (event) => event.preventDefault());
main.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  const form = button && button.form;
  if (!form || form.dataset.sending) return;
  // A double click is one answer, but each press of a key is one.
  if (form.id !== "bulk") form.dataset.sending = "yes";
  enqueue(() => send(form.id === "bulk" ? /** @type {HTMLFormElement} */ (one("#bulk") ?? form) : form, button)).then(() => delete form.dataset.sending);
});
main.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.id === "all") for (const box of inputs(".pick")) box.checked = target.checked;
  countSelected();
});

document.addEventListener("keydown", (event) => {
  const [{ key }, typing] = [event, one(":is(textarea, [type=text], [type=search]):focus")];
  if (key === "Escape") return typing ? typing.blur() : toast.replaceChildren();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const boxes = inputs(".pick");
  const step = { j: 1, k: -1 }[key];
  const keyed = one(`[data-key="${CSS.escape(key)}"]`);
  if (key === "/") one("#search")?.focus();
  else if (step) boxes[Math.min(Math.max(boxes.indexOf(current()) + step, 0), boxes.length - 1)]?.focus();
  else if (key === "u" && one("#latest")) takeBack();
  else if (keyed && !event.repeat) keyed.click();
  else return;
  event.preventDefault();
});

(function follow() {
  if (!stopped) setTimeout(() => enqueue(poll).then(follow), POLL_MS);
})();
