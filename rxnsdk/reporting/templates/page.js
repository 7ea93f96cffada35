"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const listed = (element, key) => element.dataset[key].split(" ").filter(Boolean);
const words = all(".text .words");
const steps = all(".step");
const linked = all("[data-step], [data-finding]");

function light({ action, step, finding } = {}) {
  const quoted = words.some((element) => listed(element, "findings").includes(finding));
  for (const element of words) {
    const [key, wanted] = quoted ? ["findings", finding] : ["actions", action];
    element.classList.toggle("lit", listed(element, key).includes(wanted));
  }
  for (const element of linked) {
    const own = element.dataset;
    const lit = Boolean(
      (action && own.action === action) || (step && own.step === step) || (finding && own.finding === finding),
    );
    element.classList.toggle("lit", lit);
    element.ariaCurrent = lit ? "true" : null;
    const commands = element.querySelector(".commands");
    if (commands) commands.open = lit;
  }
}

function select(element) {
  const isWords = element.matches(".words");
  if (isWords) {
    // Words can give several actions; selecting them again moves on to the next.
    const actions = listed(element, "actions");
    const current = element.matches(".lit") ? document.querySelector(".step.lit")?.dataset.action : null;
    const action = actions[(actions.indexOf(current) + 1) % actions.length];
    light(action ? { action } : { finding: listed(element, "findings")[0] });
  } else {
    light(element.dataset);
  }
  if (element.closest("#timeline, #contents")) return;
  const show = (selector) => document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
  if (!isWords) show(".text .lit");
  if (!element.matches(".step")) show(".step.lit");
}

const selectable = (target) => target.closest("summary") ? null : target.closest(".text .words, [data-step], [data-finding]");

document.addEventListener("click", (event) => {
  const element = selectable(event.target);
  if (element) select(element);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return light();
  const element = selectable(event.target);
  if (!element) return;
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (move && element.matches(".step")) {
    const next = steps[steps.indexOf(element) + move] ?? element;
    next.focus();
    select(next);
  } else if (event.key === "Enter" || event.key === " ") {
    select(element);
  } else {
    return;
  }
  event.preventDefault();
});

addEventListener("beforeprint", () => all("#findings details").forEach((notes) => (notes.open = true)));
