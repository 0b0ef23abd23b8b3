"use strict";
// Only a page of rows is ever in the document, and text gets there only through textContent.
(() => {
  const PAGE_ROWS = 50;
  const element = (id) => document.getElementById(id);
  const [form, blank] = ["filters", "blank"].map(element);
  const buttons = document.querySelectorAll("button[data-step]");
  const [regimes, packedSubjects, packedResults, byRegime] = JSON.parse(element("data").textContent);
  const subjects = packedSubjects.map(([id, label, severity, category, note, tools, place, calls]) => (
    { id, label, severity, category, note, tools, place, calls }
  ));
  const results = packedResults.map(([verdict, change, was, layer, detail, byLayer, involved]) => (
    { verdict, change, was, layer, detail, byLayer, involved }
  ));
  const lower = (text) => text.toLowerCase();
  const number = (value) => value.toLocaleString("en-US");
  // A searched word that is one of a filter's values is found only as a whole word: "low" is no part of "allow".
  const filterValues = new Set([...form.querySelectorAll("select:not([name=regime]) option")].map((each) => lower(each.value)));
  // A row is one number: subject * regimes.length + regime.
  let matches = [];
  let start = 0;

  function finder(word) {
    if (!filterValues.has(word)) return (text) => lower(text).includes(word);
    const whole = new RegExp(`(?<![a-z0-9])${word.replace(/[^a-z0-9]/g, "\\$&")}(?![a-z0-9])`);
    return (text) => whole.test(lower(text));
  }

  function filter() {
    const wanted = Object.fromEntries(new FormData(form));
    const fits = (name, ...values) => !wanted[name] || values.includes(wanted[name]);
    const finders = lower(wanted.text).split(/\s+/).filter(Boolean).map(finder);
    const chosen = wanted.regime ? [Number(wanted.regime)] : [...regimes.keys()];
    const fittingResults = results.map(
      (each) => fits("verdict", each.verdict) && fits("layer", ...each.involved) && (!wanted.changed || each.change),
    );
    matches = [];
    subjects.forEach(({ id, label, severity, category, note, tools, place, calls }, subject) => {
      if (!(fits("label", label) && fits("severity", severity) && fits("category", category) && fits("tool", ...tools))) return;
      const missing = finders.filter((finds) => ![id, label, severity, category, note, place, ...tools, ...calls].some(finds));
      for (const regime of chosen) {
        const position = byRegime[regime][subject];
        const { verdict, change, was, involved, detail } = results[position];
        const shown = [verdict, change, was, detail, ...involved, regimes.length > 1 ? regimes[regime] : ""];
        if (fittingResults[position] && missing.every((finds) => shown.some(finds))) {
          matches.push(subject * regimes.length + regime);
        }
      }
    });
    show(0);
  }

  function row(match) {
    const regime = match % regimes.length;
    const position = Math.floor(match / regimes.length);
    const subject = subjects[position];
    const result = results[byRegime[regime][position]];
    const copy = blank.content.cloneNode(true);
    const part = (name) => copy.querySelector(`[data-part=${name}]`);
    const { calls, place, tools, ...plainParts } = subject;
    const { involved, ...resultParts } = result;
    const texts = { ...plainParts, ...resultParts, regime: regimes[regime], tools: tools.join(", ") };
    // Only a case that is news has a place and calls. The blank row says so of the others.
    if (place) {
      texts.calls = calls.join("\n") || blank.dataset.noPayloads;
      const line = Object.assign(document.createElement("span"), { className: "whole", textContent: place.slice(-16) });
      part("place").replaceChildren(place.slice(0, -16), line);
    }
    for (const [name, text] of Object.entries(texts)) part(name).textContent = text;
    part("verdict").classList.add(result.verdict);
    part("change").className = result.change;
    return copy;
  }

  function show(first) {
    if (first < 0 || (first && first >= matches.length)) return;
    start = first;
    const page = matches.slice(start, start + PAGE_ROWS);
    const end = start + page.length;
    element("rows").replaceChildren(...page.map(row));
    element("count").textContent = page.length
      ? `Rows ${number(start + 1)} to ${number(end)} of ${number(matches.length)}`
      : "No case matches.";
    for (const button of buttons) {
      button.hidden = matches.length <= PAGE_ROWS;
      // Not `disabled`, which would drop the keyboard's focus on the last page.
      button.ariaDisabled = String(button.dataset.step < 0 ? !start : end === matches.length);
    }
  }

  function turn(button) {
    show(start + button.dataset.step * PAGE_ROWS);
    if (element("below").contains(button)) element("count").scrollIntoView();
  }

  // The filters are kept in the address, as in #cases?severity=low, so that they survive a reload and can be shared.
  function save() {
    const query = String(new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
    const section = location.hash.split("?")[0] || "#cases";
    history.replaceState(null, "", query ? `#cases?${query}` : section);
  }

  function restore() {
    const saved = new URLSearchParams(location.hash.split("?")[1]);
    for (const field of form.elements) {
      if (field.type === "checkbox") field.checked = saved.has(field.name);
      else field.value = saved.get(field.name) ?? "";
    }
    filter();
    // With a query, the address names no element that the browser could go to.
    if (saved.size) element("cases").scrollIntoView();
  }

  form.addEventListener("input", () => {
    filter();
    save();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", () => (location.hash.includes("?") ? restore() : save()));
  for (const button of buttons) button.addEventListener("click", () => turn(button));
  // For a browser whose style sheets can't reach into a folded part.
  let folded = [];
  addEventListener("beforeprint", () => {
    folded = document.querySelectorAll("details:not([open])");
    for (const each of folded) each.open = true;
  });
  addEventListener("afterprint", () => {
    for (const each of folded) each.open = false;
  });
  form.hidden = false;
  restore();
})();
