"use strict";
// Every name comes from the program, so names reach the page as text nodes only.

const ROW_HEIGHT = 22;
const byId = id => document.getElementById(id);
const records = JSON.parse(byId("records").textContent);
const endTime = Math.max(1, records.at(-1)?.time ?? 0);
const loaders = [], classes = [], collections = [], findings = [];
const view = { loader: null, chosen: null, shown: [] };

for (const record of records) {
  const type = classes[record.class];
  switch (record.event) {
    case "loader":
      loaders[record.loader] = { ...record, children: [], count: 0 };
      loaders[record.parent]?.children.push(loaders[record.loader]);
      break;
    case "loaded":
      classes[record.class] = { ...record, key: record.name.toLowerCase(), faults: [] };
      loaders[record.loader].count++;
      break;
    case "verified": case "prepared": case "initializing": case "initialized": case "unloaded":
      type[record.event] = record;
      if (record.failure) addFault(type, record);
      break;
    case "early_read": case "refused":
      addFault(type, record);
      break;
    case "loader_unloaded":
      loaders[record.loader].unloaded = record;
      break;
    case "collected":
      collections.push(record);
      break;
    case "leak":
      loaders[record.loader].leak = record;
      findings.push(record);
      break;
    case "deadlock":
      findings.push(record);
  }
}

function addFault(type, record) {
  if (type.faults.push(record) === 1 && !type.jdk) findings.push(record);
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  children.flat(3).filter(child => child != null).forEach(child => node.append(child));
  return node;
}

const paragraph = (...children) => element("p", "", children);
const section = title => element("h3", "", title);
const code = text => element("span", "code", text);
const list = items => element("ol", "", items.map(item => element("li", "", item)));
const link = (text, onclick) => Object.assign(element("button", "", text), { onclick });
const classLink = type => link(type.name, () => chooseClass(type));
const loaderLink = number => link(loaders[number].name, () => chooseLoader(loaders[number]));
const millis = time => `${(time / 1000).toLocaleString("en", { maximumFractionDigits: 1 })} ms`;
const size = bytes => bytes < 10240 ? `${bytes} bytes` : `${Math.round(bytes / 1024).toLocaleString("en")} KiB`;
const counted = (count, one, many = one + "s") => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const percent = time => `${100 * time / endTime}%`;
const hasLeaked = loader => loader.leak && !loader.leak.soft;
const why = cause => ["for ", code(cause.by), cause.at && [" at ", code(cause.at)]];

function span(className, from, to) {
  const bar = element("i", className);
  bar.style.left = percent(from);
  if (to !== undefined) bar.style.width = percent(to - from);
  return bar;
}

function row(type, index) {
  const end = type.unloaded?.time ?? endTime, dot = type.name.lastIndexOf(".") + 1;
  const name = element("span", type.faults.length ? "name fault" : "name",
    type.name.slice(dot), element("span", "", " ", type.name.slice(0, Math.max(dot - 1, 0))));
  const leaked = hasLeaked(loaders[type.loader]) ? " leaked" : "";
  const track = element("span", "track",
    span("bar" + leaked, type.cause ? type.time : 0, end),
    type.initialized && !type.initialized.failure ? span("bar ready" + leaked, type.initialized.time, end) : null,
    type.unloaded && span("end", end));
  const node = element("div", type === view.chosen ? "row chosen" : "row", name, track);
  node.style.top = `${index * ROW_HEIGHT}px`;
  return Object.assign(node, { title: `${type.name} (${loaders[type.loader].name})`, onclick: () => chooseClass(type) });
}

// Only the rows in sight exist, which keeps tens of thousands of classes quick.
function drawRows() {
  const { scrollTop, clientHeight } = byId("timeline"), first = Math.floor(scrollTop / ROW_HEIGHT);
  const inSight = view.shown.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 1);
  byId("rows").replaceChildren(...inSight.map((type, offset) => row(type, first + offset)));
}

function filter() {
  const text = byId("search").value.trim().toLowerCase();
  const admitsJdk = byId("jdk").checked || view.loader;
  view.shown = classes.filter(type =>
    (admitsJdk || !type.jdk) && (!view.loader || type.loader === view.loader.loader) && type.key.includes(text));
  byId("count").textContent = counted(view.shown.length, "class", "classes");
  byId("rows").style.height = `${view.shown.length * ROW_HEIGHT}px`;
  byId("timeline").scrollTop = 0;
  drawRows();
}

function drawCollections() {
  const canvas = byId("collections"), pen = canvas.getContext("2d");
  Object.assign(canvas, { width: canvas.clientWidth, height: 1 });
  canvas.style.imageRendering = "pixelated";
  pen.fillStyle = getComputedStyle(document.querySelector("#legend .mark")).backgroundColor;
  for (const { time, full } of collections) {
    pen.globalAlpha = full ? 0.8 : 0.2;
    pen.fillRect(Math.floor((canvas.width - 1) * time / endTime), 0, 1, 1);
  }
}

function drawAxis() {
  const power = 10 ** Math.floor(Math.log10(endTime / 5));
  const step = [1, 2, 5, 10].map(factor => factor * power).find(step => endTime / step <= 5);
  for (let time = 0; time < endTime * 0.88; time += step) {
    byId("axis").append(Object.assign(element("span", "", millis(time)), { style: `left: ${percent(time)}` }));
  }
}

function drawLoaders() {
  const add = (loader, depth, name, count) => {
    const state = loader && (hasLeaked(loader) ? " fault" : loader.unloaded ? " gone" : "");
    const note = `${loader && hasLeaked(loader) ? "leaked · " : ""}${count}`;
    const button = element("button", "", element("span", "name" + (state ?? ""), name), element("small", "", note));
    button.style.paddingLeft = `${4 + 10 * Math.min(depth, 12)}px`;
    byId("loaders").append(Object.assign(button, { title: loader?.name ?? name, loader, onclick: () => chooseLoader(loader) }));
  };
  add(null, 0, "All loaders", classes.length);
  // Reflection's accessors have a loader each, which would drown the rest.
  const isShown = loader => loader.type !== "jdk.internal.reflect.DelegatingClassLoader";
  for (const pending = [[loaders[0], 0]]; pending.length;) {
    const [loader, depth] = pending.pop();
    add(loader, depth, loader.name, loader.count);
    loader.children.filter(isShown).reverse().forEach(child => pending.push([child, depth + 1]));
  }
}

function describeLeak(leak) {
  const titles = ["Shortest path from a root", "Once that is cut, this remains"];
  return [
    element("h2", leak.soft ? "" : "fault", leak.soft ? "Softly reachable, not a leak: " : "Leak: ", loaderLink(leak.loader)),
    paragraph(`Retired because ${leak.retired}. It retains ${counted(leak.classes, "class", "classes")}, `,
      `${size(leak.retained_bytes)} of objects and ${size(leak.metadata_bytes)} of metadata.`),
    leak.paths.map((path, index) => [
      section(titles[index]), list(path.steps.map(code)),
      path.cause && paragraph(element("b", "", "Cause: "), path.cause),
      path.fix && paragraph(element("b", "", "Fix: "), path.fix)]),
  ];
}

function describeFault(fault) {
  const type = classLink(classes[fault.class]);
  switch (fault.event) {
    case "early_read":
      return paragraph(code(fault.reader), " read ", code(fault.field), " of ", type, ` and got ${fault.default} at `,
        code(fault.at), ", before its assignment at ", code(fault.assigned_at));
    case "refused":
      return paragraph(type, " was needed again after it had failed, ", why(fault.cause));
    default:
      return paragraph(type, " failed to initialize: ", code(fault.failure));
  }
}

function describeFinding(finding) {
  if (finding.event === "leak") return describeLeak(finding);
  if (finding.event !== "deadlock") return [element("h2", "fault", "Initialization fault"), describeFault(finding)];
  return [element("h2", "fault", "Deadlock"), finding.threads.map(thread => [
    paragraph(element("b", "", thread.name), thread.holds.map(held => ` holds ${held},`), ` awaits ${thread.awaits}`),
    list(thread.stack.map(code))])];
}

function describeLoader(loader) {
  return [
    element("h2", "", loader.name),
    loader.type && paragraph("A ", code(loader.type), " whose parent is ", loaderLink(loader.parent)),
    paragraph(`It defined ${counted(loader.count, "class", "classes")}, and `,
      loader.unloaded ? `was unloaded at ${millis(loader.unloaded.time)}.` : "was still loaded at the end."),
    loader.leak && describeLeak(loader.leak),
  ];
}

function describeClass(type) {
  const chain = [];
  for (let step = type; step?.initializing; step = classes[step.initializing.within]) {
    chain.unshift([classLink(step), " ", why(step.initializing.cause)]);
  }
  const steps = [["loaded", type], ...["verified", "prepared", "initializing", "initialized", "unloaded"].map(step => [step, type[step]])];
  return [
    element("h2", "", type.name),
    paragraph("Defined by ", loaderLink(type.loader), type.source && [" from ", code(type.source)]),
    type.faults.length ? [section("Faults"), element("div", "fault", type.faults.map(describeFault))] : null,
    section("Why it was loaded"),
    paragraph(type.cause ? why(type.cause) : "To boot the VM."),
    type.asked.length ? paragraph("Asked ", type.asked.map((loader, index) => [index ? ", then " : "", loaderLink(loader)])) : null,
    section("Why it was initialized, outermost cause first"),
    chain.length ? list(chain) : paragraph(type.cause ? "It never was." : "Not after boot."),
    section("Life"),
    list(steps.filter(([, record]) => record).map(([step, { time, thread, failure }]) =>
      `${millis(time)}: ${failure ? "failed" : step} in thread "${thread}"`)),
  ];
}

function show(...content) {
  byId("details").replaceChildren(element("div", "", content.flat(3)));
  byId("details").scrollTop = 0;
}

function chooseClass(type) {
  view.chosen = type;
  show(describeClass(type));
  drawRows();
}

function chooseLoader(loader) {
  const MAX_FINDINGS = 50;
  Object.assign(view, { loader, chosen: null });
  for (const button of byId("loaders").children) button.classList.toggle("chosen", button.loader === loader);
  if (loader) show(describeLoader(loader));
  else if (!findings.length) show(element("h2", "", "No leak, deadlock or initialization fault"), paragraph("Choose a class to see why it was loaded and initialized."));
  else show(findings.slice(0, MAX_FINDINGS).map(describeFinding), findings.length > MAX_FINDINGS ? paragraph("Choose a red loader or class to see the others.") : null);
  filter();
}

function moveChoice(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], index = view.shown.indexOf(view.chosen) + step;
  if (!view.shown[index]) return;
  event.preventDefault();
  const timeline = byId("timeline"), top = index * ROW_HEIGHT;
  timeline.scrollTop = Math.min(top, Math.max(timeline.scrollTop, top + ROW_HEIGHT - timeline.clientHeight));
  chooseClass(view.shown[index]);
}

// `#text` searches, and chooses the class if one has exactly that name.
function followAddress() {
  const text = new URLSearchParams("q=" + location.hash.slice(1)).get("q");
  const named = classes.find(type => type.name === text);
  byId("search").value = text;
  byId("jdk").checked ||= Boolean(named?.jdk);
  filter();
  if (named) chooseClass(named);
}

byId("totals").textContent = [
  counted(classes.length, "class", "classes") + " loaded", `${classes.filter(type => type.unloaded).length} unloaded`,
  counted(loaders.length, "loader"), counted(collections.length, "collection"), counted(loaders.filter(hasLeaked).length, "leak"),
  millis(endTime),
].join(" · ");
byId("search").oninput = byId("jdk").onchange = filter;
Object.assign(byId("timeline"), { onscroll: drawRows, onkeydown: moveChoice });
Object.assign(window, { onresize: () => { drawCollections(); drawRows(); }, onhashchange: followAddress });
drawLoaders();
drawAxis();
drawCollections();
chooseLoader(null);
followAddress();
