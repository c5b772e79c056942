// Tables and plots of rows. All text enters the page as text nodes, so no name is ever read as markup.
"use strict";

const INK = "#1c2430", MUTED = "#667085", RULE = "#e7eaef";
const PALETTE = ["#3569b5", "#e8883a", "#2f9e7d", "#c2454d", "#8466c4", "#8c6d4f", "#d673ae", "#667085"];
const TIME_COLOURS = {
  computing_ns: PALETTE[0],
  hidden_communication_ns: PALETTE[2],
  exposed_communication_ns: PALETTE[1],
  idle_ns: "#b8c0cc",
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child != null));
  return made;
}

const scaled = (base, units) => (value) => {
  const power = Math.max(0, units.findLastIndex((_, at) => Math.abs(value) >= base ** at));
  return `${Number((value / base ** power).toPrecision(4))} ${units[power]}`.replace(/^0 .*/, "0");
};
const duration = scaled(1000, ["ns", "µs", "ms", "s"]);
const bytes = scaled(1024, ["B", "KiB", "MiB", "GiB", "TiB"]);

// A column's name ends in its unit.
const UNITS = [
  [/_ns$/, duration],
  [/_?bytes_per_s$/, (value) => (value ? `${bytes(value)}/s` : "0")],
  [/_?bytes$/, bytes],
  [/_ratio$/, (value) => `${(100 * value).toFixed(1)}%`],
  [/_id$/, String],
  [/$/, (value) => value.toLocaleString("en", { maximumFractionDigits: 2 })],
];
const unitOf = (column) => UNITS.find(([suffix]) => suffix.test(column));
const show = (column, value) => (typeof value === "number" ? unitOf(column)[1](value) : (value ?? "–"));
const heading = (column) => column.replace(unitOf(column)[0], "").replaceAll("_", " ").replace(/^./, (it) => it.toUpperCase());

function table(parent, rows) {
  const columns = Object.keys(rows[0]).filter((column) => rows.some((row) => row[column] != null));
  const kind = (column) => (rows.some((row) => typeof row[column] === "number") ? "number" : "text");
  const kinds = Object.fromEntries(columns.map((column) => [column, kind(column)]));
  const cell = (row, column) => {
    const made = element("td", { className: kinds[column] }, show(column, row[column]));
    if (made.textContent.length > 32) made.classList.add("long");
    if (column === "share_ratio") made.append(element("meter", { value: row[column] ?? 0 }));
    if (column === "status") made.dataset.status = row.status;
    return made;
  };
  const body = element("tbody");
  const fill = (sorted) => body.replaceChildren(...sorted.map((row) => element("tr", {}, columns.map((it) => cell(row, it)))));
  const headings = columns.map((column) => {
    const made = element("th", { className: kinds[column] }, element("button", {}, heading(column)));
    made.onclick = () => {
      const descending = made.ariaSort ? made.ariaSort === "ascending" : kinds[column] === "number";
      for (const other of headings) other.ariaSort = null;
      made.ariaSort = descending ? "descending" : "ascending";
      const order = (a, b) => (a == null) - (b == null) || ((a > b) - (a < b)) * (descending ? -1 : 1);
      fill([...rows].sort((a, b) => order(a[column], b[column])));
    };
    return made;
  });
  fill(rows);
  parent.append(element("div", { className: "rows" }, element("table", {}, element("thead", {}, element("tr", {}, headings)), body)));
}

// A tooltip's content: a title, then names and values.
const tip = (title, pairs) =>
  element("div", { className: "tip" }, element("b", {}, title), pairs.flat().map((text) => element("span", {}, text)));
const fields = (row, columns) => columns.map((column) => [heading(column), show(column, row[column])]);

const axis = (options) => ({
  axisLine: { lineStyle: { color: RULE } },
  axisTick: { show: false },
  splitLine: { lineStyle: { color: RULE } },
  nameLocation: "middle",
  nameGap: 26,
  nameTextStyle: { color: MUTED },
  ...options,
  axisLabel: { color: MUTED, hideOverlap: true, ...options.axisLabel },
});
const valueAxis = (column, options) => axis({ type: "value", axisLabel: { formatter: (it) => show(column, it) }, ...options });
const timeAxis = () =>
  axis({ type: "value", max: "dataMax", splitNumber: 4, splitLine: { show: false }, axisLabel: { formatter: duration, showMaxLabel: false } });
// Ticks at powers of two, so that they are round in binary units.
function sizeAxis(unit, highest) {
  const interval = 2 ** Math.ceil(Math.log2(Math.max(highest, 8) / 5));
  return valueAxis(unit, { interval, max: interval * Math.ceil((1.05 * highest + 1) / interval) });
}

function plot(parent, height, option) {
  const holder = element("div", { className: "plot" });
  holder.style.height = `${height}px`;
  parent.append(holder);
  // The holder has its final width only when its neighbours are there too.
  queueMicrotask(() => {
    const chart = echarts.init(holder, null, { renderer: "svg" });
    chart.setOption({
      animation: false,
      color: PALETTE,
      textStyle: { fontFamily: getComputedStyle(holder).fontFamily },
      ...option,
      grid: { left: 4, right: 24, top: option.legend ? 40 : 12, bottom: 4, outerBounds: { left: 2, bottom: 4 }, ...option.grid },
      legend: option.legend && { top: 0, left: 0, type: "scroll", icon: "roundRect", itemWidth: 12, itemHeight: 12, ...option.legend },
      tooltip: { confine: true, textStyle: { color: INK, fontSize: 13 }, borderColor: RULE, ...option.tooltip },
    });
    new ResizeObserver(() => holder.clientWidth !== chart.getWidth() && chart.resize()).observe(holder);
  });
}

// One bar per row, with its times stacked.
function bars(parent, rows) {
  const columns = Object.keys(rows[0]).filter((column) => column !== "label");
  plot(parent, 250, {
    legend: {},
    xAxis: axis({ type: "category", data: rows.map((row) => row.label) }),
    yAxis: valueAxis("time_ns"),
    tooltip: {
      trigger: "axis",
      axisPointer: { type: "shadow" },
      formatter: ([{ dataIndex }]) => tip(rows[dataIndex].label, fields(rows[dataIndex], columns)),
    },
    series: columns.filter((column) => column in TIME_COLOURS).map((column) => ({
      type: "bar", stack: "time", barMaxWidth: 64, barCategoryGap: "22%",
      name: heading(column), color: TIME_COLOURS[column], data: rows.map((row) => row[column]),
    })),
  });
}

// One cell per row, which covers x_from to x_to and y_from to y_to. The colours span at least `range`.
const heatMap = ({ value, x, y, range, colours, label }) => (parent, rows) => {
  const side = (name, title) => {
    const spans = [...new Map(rows.map((row) => [row[`${name}_from`], row[`${name}_to`]]))].sort(([a], [b]) => a - b);
    const data = spans.map(([from, to]) => (from === to ? `${from ?? "all"}` : `${from}–${to}`));
    return {
      count: spans.length,
      place: (row) => spans.findIndex(([from]) => from === row[`${name}_from`]),
      axis: axis({ type: "category", name: title, data, inverse: name === "y" }),
    };
  };
  const [across, down] = [side("x", x), side("y", y)];
  const columns = Object.keys(rows[0]).filter((column) => !/^[xy]_/.test(column));
  const highest = Math.max(range[1], ...rows.map((row) => row[value]));
  plot(parent, Math.min(540, 110 + 36 * down.count), {
    grid: { right: 12, top: 40 },
    xAxis: across.axis,
    yAxis: down.axis,
    visualMap: {
      min: range[0], max: highest, dimension: 2, inRange: { color: colours }, hoverLink: false,
      text: [show(value, highest), `${heading(value)} ${range[0]}`],
      orient: "horizontal", right: 8, top: 0, itemWidth: 10, textStyle: { color: MUTED },
    },
    tooltip: { formatter: ({ dataIndex }) => tip("", fields(rows[dataIndex], columns)) },
    series: {
      type: "heatmap",
      data: rows.map((row) => [across.place(row), down.place(row), Math.max(range[0], row[value])]),
      itemStyle: { borderColor: "#fff", borderWidth: down.count > 16 ? 1 : 3 },
      label: { show: across.count <= 8 && down.count <= 8, formatter: ({ dataIndex }) => label(rows[dataIndex]) },
    },
  });
};

function groups(rows, column) {
  const found = new Map(rows.map((row) => [row[column], []]));
  for (const row of rows) found.get(row[column]).push(row);
  return [...found.values()];
}

function memory(parent, rows) {
  const pools = groups(rows, "place").sort(([a], [b]) => a.label.localeCompare(b.label, "en", { numeric: true }));
  const line = ({ seriesIndex, dataIndex }) => {
    const row = pools[seriesIndex][dataIndex >> 1];
    return [row.label, `${show("bytes", row.live_bytes)} live, ${show("bytes", row.reserved_bytes)} reserved`];
  };
  const highest = Math.max(...pools.map(([first]) => first.peak_live_bytes));
  plot(parent, 300, {
    grid: { right: 48 },
    legend: {},
    xAxis: timeAxis(),
    yAxis: sizeAxis("bytes", highest),
    tooltip: { trigger: "axis", formatter: (points) => tip(duration(points[0].axisValue), points.filter(({ dataIndex }) => dataIndex % 2 === points[0].dataIndex % 2).map(line)) },
    series: pools.map((pool) => ({
      type: "line", step: "end", showSymbol: false, lineStyle: { width: 1.5 },
      name: pool[0].label, data: pool.flatMap((row) => [[row.time_ns, row.highest_bytes], [row.time_ns, row.live_bytes]]),
      markPoint: {
        symbol: "circle", symbolSize: 8, silent: true,
        label: { show: pool[0].place === 1, position: "top", color: INK, formatter: () => `Peak ${bytes(highest)}` },
        data: [{ coord: [pool[0].peak_ns, pool[0].peak_live_bytes] }],
      },
    })),
  });
}

function samplers(parent, rows) {
  const all = parent.appendChild(element("div", { className: "multiples" }));
  for (const samples of groups(rows, "sampler").sort(([a], [b]) => a.sampler.localeCompare(b.sampler))) {
    const { sampler, unit } = samples[0];
    const points = (column) => samples.map((row) => [row.time_ns, row[column]]);
    const values = (row) => ["highest", "mean", "lowest"].map((column) => [heading(column), show(unit, row[column])]);
    const edge = { type: "line", symbol: "none", lineStyle: { width: 0 } };
    plot(all.appendChild(element("div", {}, element("h4", {}, sampler))), 160, {
      xAxis: timeAxis(),
      yAxis: sizeAxis(unit, Math.max(...samples.map((row) => row.highest))),
      tooltip: { trigger: "axis", formatter: ([{ axisValue, dataIndex }]) => tip(duration(axisValue), values(samples[dataIndex])) },
      // The band is the area below the highest, with that below the lowest painted over.
      series: [
        { ...edge, z: -2, data: points("highest"), areaStyle: { color: "#d5e1f3", opacity: 1 } },
        { ...edge, z: -1, data: points("lowest"), areaStyle: { color: "#fff", opacity: 1 } },
        { type: "line", color: PALETTE[0], showSymbol: samples.length === 1, lineStyle: { width: 1.5 }, data: points("mean") },
      ].map((series) => ({ ...series, emphasis: { disabled: true } })),
    });
  }
}
