// Keeps a form's state in the address, so that reload, Back and a copied link show the same view.
"use strict";

/** Calls `update` now, and whenever the form or the address changes. */
function watchControls(form, update) {
  const controls = [...form.elements].filter((control) => control.name);
  const defaults = new Map(controls.map((control) => [control, initialValue(control)]));

  function readAddress() {
    const state = new URLSearchParams(location.hash.slice(1));
    for (const [control, initial] of defaults) {
      setValue(control, state.get(control.name) ?? initial);
      if (control.selectedIndex === -1) setValue(control, initial);
      // A filter that is in force must be in sight.
      if (valueOf(control) !== initial) control.closest("details")?.setAttribute("open", "");
    }
    update();
  }

  function writeAddress() {
    const changed = controls.filter((control) => valueOf(control) !== defaults.get(control));
    const state = new URLSearchParams(changed.map((control) => [control.name, valueOf(control)]));
    update();
    history.replaceState(null, "", `#${state}`);
  }

  form.addEventListener("input", writeAddress);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector(".clear")?.addEventListener("click", () => {
    for (const control of form.querySelectorAll(".filters [name]")) setValue(control, "");
    writeAddress();
  });
  addEventListener("hashchange", readAddress);
  readAddress();
}

function initialValue(control) {
  if (!control.options) return "";
  const options = [...control.options];
  return (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "";
}

function valueOf(control) {
  return control.type === "checkbox" && !control.checked ? "" : control.value;
}

function setValue(control, value) {
  if (control.type === "checkbox") control.checked = value === control.value;
  else control.value = value;
}

/** Text without case or accents, for searching. */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** A test of whether folded text holds every word of the query. */
function matcher(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
