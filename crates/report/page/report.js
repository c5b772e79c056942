// The page: which query is drawn where, and how.

// A name must not reorder the text around it.
const charts = JSON.parse(document.getElementById("charts").textContent.replace(/\p{Bidi_Control}/gu, "\ufffd"));

const KINDS = {
  incomplete_capture: ["Incomplete data", "completeness"],
  missing_ranks: ["Missing ranks", "completeness"],
  straggler: ["Straggler", "stragglers"],
  stall: ["Stall", "overlap"],
  idle_devices: ["Idle devices", "overlap"],
  slow_link: ["Slow link", "links"],
  ai_cpu: ["AI CPU", "kernels"],
  memory_leak: ["Memory leak", "memory"],
};

function findings(parent, rows) {
  const item = (row) => {
    const [name, section] = KINDS[row.kind] ?? [heading(row.kind)];
    const size = row.cost_ns != null ? duration(row.cost_ns) : row.size_bytes != null ? bytes(row.size_bytes) : "";
    const isCut = row.of_its_kind > rows.filter((other) => other.kind === row.kind).length;
    return element("li", {},
      element("a", { className: `kind ${row.kind}`, ...(section && { href: `#${section}` }) }, name),
      element("span", {}, `${row.description}.`, isCut ? element("small", {}, ` One of ${row.of_its_kind}.`) : null),
      element("code", { title: "For more, give this name to npulake analyze" }, row.view_name),
      element("b", { title: "What is at stake" }, size));
  };
  parent.append(element("ol", { className: "findings" }, rows.map(item)));
}

const HEAT = ["#f6c08a", "#e2703a", "#a32633"];
const stragglers = heatMap({
  value: "excess_ns", x: "Step", y: "Rank", range: [0, 1e6], colours: ["#f1f3f6", ...HEAT],
  label: (row) => (row.excess_ns ? duration(row.excess_ns) : ""),
});
const links = heatMap({
  value: "slowdown", x: "To rank", y: "From rank", range: [1, 2], colours: ["#c5d7f0", ...HEAT],
  label: (row) => `${row.link_type} ${show("rate_bytes_per_s", row.rate_bytes_per_s)}`,
});

// Each chart is its query's name, how to draw it, and what it means if it has no rows though all was recorded.
const SECTIONS = {
  findings: [["findings", findings, "Nothing stands out."]],
  steps: [["ranks", bars, "No device ran a whole step."], ["steps", bars, "No device ran a whole step."]],
  overlap: [["overlap", bars, "No device communicated."], ["idle", table, "No device was idle."]],
  stragglers: [["stragglers", stragglers, "This needs whole steps of at least two ranks."]],
  links: [["links", links, "No transfer has a known size and peer. That takes msprof --task-time=l1, or torch_npu's ProfilerLevel.Level1."]],
  kernels: [["kernels", table, "No kernel ran."]],
  memory: [["memory", memory, "No allocator reported its live bytes."], ["leaks", table, "No leak was found."]],
  samplers: [["samplers", samplers, "No sampler gave a value."]],
  completeness: [["captures", table, "There is no capture."], ["streams", table, "Nothing was left out."]],
};
const SIDE_BY_SIDE = ["steps", "overlap"];

const query = (chart, label = "SQL") => element("details", {}, element("summary", {}, label), element("pre", {}, chart.sql));

function card(parent, [name, draw, whenEmpty]) {
  const chart = charts[name];
  const [, title, caption] = chart.description.match(/^(.*?)\.(?: |$)(.*)/);
  const made = parent.appendChild(element("article", { id: `chart-${name}` }, element("h3", {}, title)));
  const missing = Object.entries(chart.missing).map(([table, advice]) => ({ table, advice }));
  if (chart.rows.length) {
    made.append(element("p", {}, caption));
    draw(made, chart.rows);
  } else if (!missing.length) {
    made.append(element("p", { className: "note" }, whenEmpty));
  }
  for (const tables of groups(missing, "advice")) {
    const names = tables.flatMap(({ table }, at) => [at ? " or " : "No ", element("code", {}, table)]);
    made.append(element("p", { className: "note" }, names, ` data. ${tables[0].advice}`));
  }
  made.append(query(chart));
}

function header(chart) {
  const [run] = chart.rows;
  const count = (number, noun) => number > 0 && `${show("count", number)} ${noun}${number === 1 ? "" : "s"}`;
  const facts = [
    count(run.ranks, "rank") || count(run.captures, "capture"),
    count(run.hosts, "host"),
    run.chip,
    count(run.steps, "step"),
    run.profiler_level != null && `profiler level ${run.profiler_level}`,
    run.start_ms != null && `${new Date(run.start_ms).toISOString().slice(0, 16).replace("T", " ")} UTC`,
  ];
  const tile = (column) => {
    const name = column === "step_ns" ? (run.steps ? "Mean step" : "Device time") : heading(column);
    return element("div", {}, element("b", {}, show(column, run[column])), name);
  };
  const tiles = ["step_ns", "computing_ratio", "exposed_communication_ratio", "idle_ratio"].filter((it) => run[it] != null);
  document.title = `${run.run_name}: npulake report`;
  document.querySelector("header").append(
    element("div", {}, element("h1", {}, `Profile of run ${run.run_name}`), element("p", {}, facts.filter(Boolean).join(" · "))),
    element("div", { className: "tiles" }, tiles.map(tile)));
  document.querySelector("footer").append(query(chart, "SQL of the heading"));
}

header(charts.overview);
for (const [id, cards] of Object.entries(SECTIONS)) {
  const [hasFirst, hasSecond] = cards.map(([name]) => charts[name].rows.length > 0);
  const row = element("div", { className: SIDE_BY_SIDE.includes(id) && hasFirst === hasSecond ? "cards pair" : "cards" });
  document.querySelector("nav").append(element("a", { href: `#${id}` }, heading(id)));
  document.querySelector("main").append(element("section", { id }, element("h2", {}, heading(id)), row));
  for (const chart of cards) card(row, chart);
}
