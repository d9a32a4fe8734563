"use strict";

const MANY_QUEUES = 12;
const MOST_WELL = 8;
const MOST_TROUBLES = 40;
const MARKS = { good: "\u2713", error: "\u2715", warning: "!", note: "?" };
const RESULTS = {
  passed: ["good", MARKS.good, "passed"],
  stopped: ["error", MARKS.error, "stopped here"],
  open: ["warning", MARKS.note, "see below"],
  skipped: ["note", "\u2013", "not judged"],
};
const FILTERS = ["search", "namespace", "queue", "outcome"];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
// A node comes after its parent, so one pass goes down the trees and one in reverse goes up.
const nodes = data.nodes;
for (const [id, node] of nodes.entries()) {
  Object.assign(node, { id, children: [], parent: nodes[node.parent] ?? null, queues: 0, failing: 0 });
  node.parent?.children.push(node);
}
for (const node of nodes.toReversed()) {
  node.queues += node.role === "ClusterQueue";
  node.failing += node.role === "workload" && node.tone === "error";
  if (node.parent) {
    node.parent.queues += node.queues;
    node.parent.failing += node.failing;
  }
}
const withRole = (role) => nodes.filter((node) => node.role === role);
const workloads = withRole("workload");
const clusterQueues = withRole("ClusterQueue");
const view = { selected: null, visible: new Set(), folded: new Set(), unabridged: new Set() };

/** The only way that anything reaches the page. Strings become text nodes. */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.addEventListener("click", value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

const span = (style, ...children) => make("span", { class: style }, ...children);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const fullName = (node) => (node.namespace ? `${node.namespace}/${node.name}` : node.name);
const placed = (node) => fullName(node) + (node.place ? ` (${node.place})` : "");
const mark = (tone, sign = MARKS[tone]) => make("span", { class: `mark ${tone}`, "aria-hidden": "true" }, sign);
const badge = (node, style = "") => span(`badge ${node.tone} ${style}`, node.state);
const list = (items, style = "") => make("ul", { class: style }, items.map((item) => make("li", {}, item)));
const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));

// The map

function pick(node) {
  const isWorkload = node.role === "workload";
  const sharesPlace = node.place === node.parent?.place;
  const aside = [isWorkload && node.kind, ...node.labels, !sharesPlace && node.place].filter(Boolean).join(" \u00b7 ");
  return make(
    "button",
    {
      type: "button",
      class: `pick ${node.tone}`,
      "data-node": node.id,
      title: `${node.kind} ${placed(node)}`,
      "aria-label": `${node.kind} ${placed(node)}: ${node.state} ${node.seat}`.trim(),
      "aria-current": node === view.selected,
      tabindex: -1,
      onclick: () => select(node),
    },
    isWorkload ? mark(node.tone) : node.role !== "ResourceFlavor" && span("kind", node.kind),
    span("name", isWorkload && node.parent?.namespace ? node.name : fullName(node)),
    aside && span("aside", aside),
    node.state === "ok" || (node.untroubled && node.seat) ? node.seat && span("aside last", node.seat) : badge(node, "last"),
  );
}

function bar(share) {
  const parts = ["kept", "lendable", "borrowable"].map((style, index) => {
    const part = make("i", { class: style });
    part.style.width = `${share.bar[index] * 100}%`;
    return share.bar[index] > 0 && part;
  });
  const words = `${share.own} own, of which ${share.lendable} lendable; ${share.borrowable} borrowable`;
  return make("div", { class: "bar", role: "img", title: words, "aria-label": words }, parts);
}

function quotaTable(node, resource, columns) {
  const headings = { own: "own", lendable: "lendable", borrowable: "borrowable", most: "largest job" };
  const shown = node.role === "Cohort" ? ["own"] : columns;
  const groups = node.flavors.map(({ id, shares }) => {
    const flavor = nodes[id];
    const rows = shares.filter((share) => !resource || share.resource === resource);
    const name = make("th", { scope: "rowgroup", rowspan: rows.length, title: flavor.name }, flavor.name);
    const row = (share, index) =>
      make(
        "tr",
        {},
        !index && name,
        !resource && make("th", { scope: "row", title: share.resource }, share.resource),
        make("td", { class: "graph" }, bar(share)),
        shown.map((key) => make("td", key === "most" ? { class: key } : {}, key === "most" && !node.admits ? "none" : share[key])),
      );
    return rows.length > 0 && make("tbody", { class: flavor.tone }, rows.map(row));
  });
  const head = make("tr", {}, make("td", { colspan: resource ? 2 : 3 }), shown.map((key) => make("th", { scope: "col" }, headings[key])));
  return groups.some(Boolean) && make("table", {}, make("thead", {}, head), groups);
}

function quota(node) {
  const resource = byId("resource").value;
  const broken = node.flavors.map(({ id }) => nodes[id]).filter((flavor) => flavor.tone === "error");
  const lacks = resource && node.role === "ClusterQueue" && node.flavors.length > 0;
  return [
    quotaTable(node, resource, ["own", "most"]) || (lacks && make("p", { class: "fault aside" }, `no ${resource}`)),
    broken.map((flavor) => make("p", { class: "fault" }, `${MARKS.error} flavor ${flavor.name}: ${flavor.state}`)),
  ].flat();
}

/** A long run of workloads is cut short, but never by one that is in trouble. */
function workloadList(members, key) {
  const well = members.filter((node) => node.untroubled && node !== view.selected);
  const cut = new Set(view.unabridged.has(key) || well.length <= MOST_WELL + 1 ? [] : well.slice(MOST_WELL));
  const showAll = () => {
    view.unabridged.add(key);
    draw();
    focusOn(well[MOST_WELL]);
  };
  const more = make("button", { type: "button", class: "more", tabindex: -1, onclick: showAll }, `and ${cut.size} more`);
  return list([...members.filter((node) => !cut.has(node)).map(pick), ...(cut.size ? [more] : [])], "jobs");
}

const shownChildren = (node) => node.children.filter((child) => view.visible.has(child));

function card(node) {
  const local = (queue) => make("div", { class: `local ${queue.tone}` }, pick(queue), workloadList(shownChildren(queue), queue));
  const holdsWorkloads = node.role === "LocalQueue" || node.role === "Queue";
  const below = (isWorkload) => shownChildren(node).filter((child) => (child.role === "workload") === isWorkload);
  const limits = node.limits.map((line) => make("p", { class: "aside" }, line));
  const inside = holdsWorkloads ? [...limits, ...below(false).map(card), workloadList(below(true), node)] : below(false).map(local);
  return make("article", { class: `card ${node.tone} ${node.verdict ? "" : "absent"}` }, pick(node), quota(node), inside);
}

function cohort(node, members) {
  const isOpen = !view.folded.has(node);
  const label = `Members of cohort ${node.name}`;
  const fold = make("button", { type: "button", class: "fold", tabindex: -1, "aria-expanded": isOpen, "aria-label": label, onclick: () => setFolded(node, isOpen) });
  const counts = plural(node.queues, "ClusterQueue") + (node.failing ? ` \u00b7 ${plural(node.failing, "workload")} stopped` : "");
  const head = make("div", { class: "head" }, fold, pick(node), span("aside", counts));
  return make("section", { class: `cohort ${node.tone}` }, head, isOpen && [...quota(node), members]);
}

function draw() {
  const forest = byId("forest");
  const holders = new Map([[null, forest]]);
  const shown = nodes.filter((node) => view.visible.has(node));
  forest.replaceChildren();
  forest.classList.toggle("compact", byId("resource").value !== "");
  for (const node of shown) {
    if (node.role === "workload" || node.role === "ResourceFlavor" || !holders.has(node.parent)) continue;
    if (node.role === "Cohort") holders.set(node, make("div", { class: "members" }));
    holders.get(node.parent).append(node.role === "Cohort" ? cohort(node, holders.get(node)) : card(node));
  }
  const shelf = (heading, content) => forest.append(make("article", { class: "card whole" }, make("h2", {}, heading), content));
  const unqueued = shown.filter((node) => node.role === "workload" && !node.parent);
  const flavors = shown.filter((node) => node.role === "ResourceFlavor");
  if (unqueued.length) shelf("In no queue", workloadList(unqueued, null));
  if (flavors.length) shelf("Flavors", list(flavors.map(pick)));
  for (const square of byId("overview").querySelectorAll("button")) square.disabled = !view.visible.has(nodes[square.dataset.queue]);
  byId("nothing").hidden = shown.length > 0;
  byId("nothing").textContent = nodes.length ? "Nothing matches these filters." : "There is no queue or workload here.";
  setTabStop(buttonOf(view.selected) ?? forest.querySelector(".pick"));
}

function setFolded(node, isFolded) {
  view.folded[isFolded ? "add" : "delete"](node);
  draw();
  focusOn(node);
}

// Filters

function applyFilters() {
  const [search, namespace, queue, outcome] = FILTERS.map((id) => byId(id).value.trim());
  const isFiltered = Boolean(search || namespace || queue || outcome);
  const named = new Set();
  const inQueue = new Set();
  view.visible = new Set();
  for (const node of nodes) {
    if (named.has(node.parent) || `${node.kind} ${placed(node)}`.toLowerCase().includes(search.toLowerCase())) named.add(node);
    if (!queue || inQueue.has(node.parent) || String(node.id) === queue) inQueue.add(node);
    const fits = (!namespace || node.namespace === namespace) && (!outcome || (node.state === outcome && (outcome !== "ok" || node.role === "workload")));
    if (fits && named.has(node) && inQueue.has(node)) view.visible.add(node);
  }
  for (const node of nodes.toReversed()) if (view.visible.has(node) && node.parent) view.visible.add(node.parent);
  for (const node of nodes) if (view.visible.has(node)) node.flavors.forEach(({ id }) => view.visible.add(nodes[id]));
  const count = (among) => among.filter((node) => view.visible.has(node)).length;
  byId("shown").textContent = isFiltered ? `${count(workloads)} of ${plural(workloads.length, "workload")}` : "";
  byId("clear").hidden = !isFiltered;
  for (const chip of byId("outcomes").children) chip.setAttribute("aria-pressed", chip.dataset.outcome === outcome);
  view.folded.clear();
  draw();
}

function clearFilters() {
  for (const id of FILTERS) byId(id).value = "";
  applyFilters();
}

// Details

function finding({ rule, severity, message, excerpt, details, help }) {
  return make(
    "div",
    { class: `finding ${severity}` },
    make("p", { class: "rule" }, `${severity} \u00b7 ${rule}`),
    make("p", {}, message),
    make("pre", { tabindex: 0 }, excerpt.split("\n").map((line) => span(/^ *\d/.test(line) ? "" : "wraps", line))),
    details.map((line) => make("p", { class: "aside" }, line)),
    help && make("p", { class: "help" }, make("b", {}, "Help: "), withCode(help)),
  );
}

function gateStrip(gates, isStopped) {
  const item = ({ name, result }) => {
    const [tone, sign, words] = RESULTS[result];
    const said = result === "skipped" && isStopped ? "not reached" : words;
    return make("li", { class: tone }, mark(tone, sign), make("b", {}, name), span("aside", said));
  };
  return gates.length > 0 && make("ol", { class: "gates", "aria-label": "The four gates" }, gates.map(item));
}

function gateSteps({ name, steps }) {
  const step = ([depth, text]) => make("li", { class: ["", "deep"][depth] ?? "deeper" }, text);
  return steps.length > 0 && [make("h3", {}, name), make("ul", { class: "steps" }, steps.map(step))];
}

function link(node) {
  return make("button", { type: "button", class: node.tone, onclick: () => reveal(node) }, `${node.kind} ${node.name}`);
}

function links(heading, targets) {
  const items = targets.slice(0, MOST_TROUBLES).map((node) => {
    const label = [mark(node.tone), span("name", fullName(node)), span("aside", node.kind), node.state !== "ok" && badge(node, "last")];
    return make("button", { type: "button", class: `pick ${node.tone}`, title: placed(node), onclick: () => reveal(node) }, label);
  });
  const rest = targets.length > items.length && make("p", { class: "aside" }, `and ${targets.length - items.length} more`);
  return targets.length > 0 && [make("h3", {}, heading), list(items), rest];
}

function withoutObject(node) {
  if (node.role === "Cohort") return "No Cohort object defines it. It exists because its members name it.";
  return node.tone === "error" ? "It is named, but nothing defines it." : "It is named, and may exist in the cluster, but it is not in these files.";
}

function detailsOf(node) {
  const { where, gates = [], findings = [], gaps = [] } = node.verdict ?? {};
  const above = [node.parent?.parent?.parent, node.parent?.parent, node.parent].filter(Boolean);
  const table = quotaTable(node, "", ["own", "lendable", "borrowable", "most"]);
  const users = nodes.filter((each) => each.flavors.some(({ id }) => id === node.id));
  return [
    make("button", { type: "button", class: "close", onclick: closeDetails }, "Close"),
    make("p", { class: "kind" }, node.kind),
    make("h2", {}, fullName(node), badge(node)),
    make("p", { class: "aside" }, where ? make("code", {}, where) : withoutObject(node), node.place && !where?.startsWith(node.place) && ` in ${node.place}`),
    above.length > 0 && make("p", { class: "trail" }, above.map((each, index) => [index > 0 && " \u203a ", link(each)])),
    gateStrip(gates, node.tone === "error"),
    findings.map(finding),
    gaps.length > 0 && [make("h3", {}, "Not judged"), list(gaps.map(([reason, help]) => span("", reason, help && span("aside", "; ", withCode(help)))))],
    ...gates.map(gateSteps),
    table && [make("h3", {}, "Quota"), make("div", { class: "scrolls" }, table)],
    node.preemption.length > 0 && [make("h3", {}, "Preemption and order"), list(node.preemption.map((line) => make("span", {}, line)))],
    node.pools.length > 0 && [make("h3", {}, "Node pools"), list(node.pools.map((pool) => make("span", {}, pool)))],
    node.labels.length > 0 && [make("h3", {}, "Node labels"), list(node.labels.map((label) => make("code", {}, label)))],
    links("Named by", node.verdict || node.role === "Cohort" ? users : [...users, ...node.children]),
  ];
}

function introduction() {
  const troubled = nodes.filter((node) => ["error", "warning"].includes(node.tone) && node.parent?.tone !== "error");
  const keys = [
    ["/", "search"],
    ["\u2191 \u2193", "move through the map"],
    ["\u2190 \u2192", "fold or unfold a cohort"],
    ["Enter", "select; Tab then leads here"],
    ["Esc", "close the details"],
  ];
  return [
    make("h2", {}, troubled.length ? `${troubled.length} to look at` : "Nothing is known to be stopped"),
    make("p", { class: "aside" }, "Select a workload to see its way through the four gates, or a queue to see all its quota."),
    links("Stopped or broken", troubled),
    make("h3", {}, "Keys"),
    list(keys.map(([key, does]) => span("", make("kbd", {}, key), ` ${does}`)), "keys"),
  ];
}

function select(node) {
  buttonOf(view.selected)?.setAttribute("aria-current", false);
  buttonOf(node)?.setAttribute("aria-current", true);
  view.selected = node;
  const details = byId("details");
  details.replaceChildren(...(node ? detailsOf(node) : introduction()).flat().filter(Boolean));
  details.classList.toggle("idle", !node);
  details.scrollTop = 0;
}

function reveal(node) {
  select(node);
  view.folded.clear();
  if (view.visible.has(node)) draw();
  else clearFilters();
  buttonOf(node)?.scrollIntoView({ block: "center" });
  focusOn(node);
}

function closeDetails() {
  const node = view.selected;
  select(null);
  focusOn(node);
}

// Keyboard: the map and the overview are one Tab stop each, and the arrows move within them.

const buttonOf = (node) => (node ? byId("forest").querySelector(`[data-node="${node.id}"]`) : null);
const focusOn = (node) => buttonOf(node)?.focus();

function setTabStop(button) {
  if (!button) return;
  for (const other of button.closest("#forest, #overview").querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
  button.tabIndex = 0;
}

function moveWithin(holder, selector, back, forth) {
  holder.addEventListener("focusin", (event) => event.target.matches(selector) && setTabStop(event.target));
  holder.addEventListener("keydown", (event) => {
    const stops = [...holder.querySelectorAll(selector)];
    const here = stops.indexOf(event.target);
    const next = { [back]: here - 1, [forth]: here + 1, Home: 0, End: stops.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    stops[next]?.focus();
  });
}

function listenToKeys() {
  moveWithin(byId("forest"), ".pick, .more", "ArrowUp", "ArrowDown");
  moveWithin(byId("overview"), "button:enabled", "ArrowLeft", "ArrowRight");
  byId("forest").addEventListener("keydown", ({ key, target }) => {
    const node = nodes[target.dataset.node];
    if (node?.role === "Cohort" && (key === "ArrowRight" || (key === "ArrowLeft" && !view.folded.has(node)))) setFolded(node, key === "ArrowLeft");
    else if (key === "ArrowLeft") focusOn(node?.parent);
  });
  document.addEventListener("keydown", (event) => {
    if (event.target === byId("search")) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      byId("forest").querySelector(".pick")?.focus();
    } else if (event.key === "/" && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      byId("search").select();
    } else if (event.key === "Escape" && view.selected) closeDetails();
  });
}

// Setting up

function fillSelect(id, everything, options) {
  for (const [value, label] of [["", everything], ...options]) byId(id).append(make("option", { value }, label));
}

function setUpFilters() {
  const distinct = (values) => [...new Set(values)].filter(Boolean).sort().map((value) => [value, value]);
  const queues = [...clusterQueues, ...withRole("LocalQueue"), ...withRole("Queue")].map((node) => [node.id, `${node.kind} ${placed(node)}`]);
  fillSelect("namespace", "All", distinct(nodes.map((node) => node.namespace)));
  fillSelect("queue", "All", queues.sort((first, second) => first[1].localeCompare(second[1], "en", { numeric: true })));
  fillSelect("outcome", "All", distinct(nodes.map((node) => node.state)));
  fillSelect("resource", "All resources", data.resources.map((name) => [name, name]));
  if (clusterQueues.length > MANY_QUEUES) byId("resource").value = data.resources[0] ?? "";
  for (const id of FILTERS) byId(id).addEventListener("input", applyFilters);
  byId("resource").addEventListener("input", draw);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => {
    clearFilters();
    byId("search").focus();
  });
}

function setUpTotals() {
  const defined = (role) => withRole(role).filter((node) => node.verdict || role === "Cohort").length;
  const nouns = { Cohort: "cohort", ClusterQueue: "ClusterQueue", LocalQueue: "LocalQueue", Queue: "Queue", workload: "workload" };
  const present = Object.entries(nouns).filter(([role]) => defined(role) || role === "workload");
  byId("totals").textContent = present.map(([role, noun]) => plural(defined(role), noun)).join(" \u00b7 ");
  for (const [outcome, members] of Map.groupBy(workloads, (node) => node.state)) {
    const toggle = () => {
      byId("outcome").value = byId("outcome").value === outcome ? "" : outcome;
      applyFilters();
    };
    const attributes = { type: "button", class: `badge ${members[0].tone}`, "data-outcome": outcome, onclick: toggle };
    byId("outcomes").append(make("button", attributes, `${members.length} ${outcome}`));
  }
  const gaps = data.notJudged.map(([count, reason, help]) => make("p", {}, `Not judged (${count}): ${reason}`, help && ["; ", ...withCode(help)]));
  byId("about").append(...data.targets.map((line) => make("p", {}, line)), ...gaps, make("p", {}, "Drawn by kqlint"));
  byId("unread").append(...data.unread.map(finding));
  byId("legend").hidden = !data.resources.length;
}

function setUpOverview() {
  byId("overview").hidden = clusterQueues.length <= MANY_QUEUES;
  for (const node of byId("overview").hidden ? [] : clusterQueues) {
    const tone = node.tone === "good" && node.failing ? "warning" : node.tone;
    const title = `${placed(node)}: ${node.state}` + (node.failing ? `, ${plural(node.failing, "workload")} stopped` : "");
    const attributes = { type: "button", class: tone, title, "aria-label": title, tabindex: -1, "data-queue": node.id };
    byId("overview").append(make("button", { ...attributes, onclick: () => reveal(node) }, tone !== "good" && MARKS[tone]));
  }
  setTabStop(byId("overview").querySelector("button"));
}

function setUpTheme() {
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const relabel = () => (byId("theme").textContent = isDark ? "Light theme" : "Dark theme");
  byId("theme").addEventListener("click", () => {
    isDark = !isDark;
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    relabel();
  });
  relabel();
}

setUpFilters();
setUpTotals();
setUpOverview();
setUpTheme();
listenToKeys();
applyFilters();
select(null);
