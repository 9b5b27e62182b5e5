// Builds the tables from the data of src/report/html/tables.h, and keeps a live page up to date.
// Names come from guests and from other people's campaigns, so they only ever become text nodes.
"use strict";

const ROWS_AT_ONCE = 100;
const UPDATE_EVERY_MS = 2000;
const COVERAGE_EVERY_MS = 15000;
const STATES_EVERY_MS = 5000;
const MARKS = ["ran", "missed", "unsure"];

const byId = (id) => document.getElementById(id);
const numbers = new Intl.NumberFormat("en-US");
const count = (number) => numbers.format(number);

function make(tag, className, ...children) {
	const element = document.createElement(tag);
	if (className)
		element.className = className;
	element.append(...children);
	return element;
}

function fill(parent, children) {
	const fragment = document.createDocumentFragment();
	for (const child of children)
		fragment.append(child);
	parent.replaceChildren(fragment);
}

// Neither 0% nor 100% is the result of rounding.
function share(ratio) {
	const percent = ratio > 0 && ratio < 1 ? Math.min(99, Math.max(1, Math.round(100 * ratio)))
		: 100 * ratio;
	const filled = make("i");
	filled.style.width = `${percent}%`;
	return make("span", ratio ? "" : "never", `${percent}%`, make("span", "bar", filled));
}

function tagged(name, module) {
	return make("span", "", name, module ? make("span", "tag", module) : "");
}

// A table that filters, sorts, and makes its rows as they are asked for. A column has a title, a
// value(row) and maybe a show(row); that of a number says so. Returns a function that takes rows.
function table(card, noun, columns) {
	const filter = make("input"), tally = make("small"), body = make("tbody");
	const more = make("button", "more", "Show more");
	let rows = [], shown = ROWS_AT_ONCE, sortBy = null, descending = false;

	const kind = (column) => column.number ? "number" : "";
	const cell = (column, row) => make("td", kind(column),
		column.show?.(row) ?? (column.number ? count : String)(column.value(row)));

	function draw() {
		const words = filter.value.toLowerCase().split(/\s+/);
		const chosen = rows.filter((row) => words.every((word) => row.words.includes(word)));
		if (sortBy) {
			const order = (a, b) => (a > b) - (a < b);
			chosen.sort((a, b) => order(sortBy.value(a), sortBy.value(b)) * (descending ? -1 : 1));
		}
		// Row by row, so that the focus, a selection and the scroll position stay.
		morph(body, make("tbody", "", ...chosen.slice(0, shown).map(
			(row) => make("tr", "", ...columns.map((column) => cell(column, row))))));
		more.hidden = chosen.length <= shown;
		tally.textContent = chosen.length < rows.length
			? `${count(chosen.length)} of ${count(rows.length)}` : count(rows.length);
	}

	const heads = columns.map((column) => {
		const head = make("th", kind(column), make("button", "", column.title));
		head.onclick = () => {
			descending = sortBy === column ? !descending : Boolean(column.number);
			sortBy = column;
			heads.forEach((other) => other.removeAttribute("aria-sort"));
			head.setAttribute("aria-sort", descending ? "descending" : "ascending");
			draw();
		};
		return head;
	});
	filter.type = "search";
	filter.placeholder = filter.ariaLabel = `Filter ${noun}`;
	filter.oninput = draw;
	more.onclick = () => {
		shown *= 4;
		draw();
	};
	card.append(make("div", "tools", filter, tally), make("div", "rows",
		make("table", "", make("thead", "", make("tr", "", ...heads)), body), more));
	return (fresh) => {
		rows = fresh;
		draw();
	};
}

// Makes the children of `old` like those of `fresh`, and leaves alone what the reader has opened.
function morph(old, fresh) {
	let at = old.firstChild;
	for (const wanted of [...fresh.childNodes]) {
		if (at?.nodeName !== wanted.nodeName || at.dataset?.key !== wanted.dataset?.key) {
			old.insertBefore(wanted, at);
			continue;
		}
		if (at.nodeType !== Node.ELEMENT_NODE) {
			if (at.data !== wanted.data)
				at.data = wanted.data;
		} else if (!at.isEqualNode(wanted)) {
			copyAttributes(at, wanted);
			morph(at, wanted);
		}
		at = at.nextSibling;
	}
	while (at) {
		const next = at.nextSibling;
		at.remove();
		at = next;
	}
}

function copyAttributes(old, fresh) {
	for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
		if (name === "style") // the page's policy forbids it as an attribute
			old.style.cssText = fresh.style.cssText;
		else if (name !== "open" && fresh.hasAttribute(name))
			old.setAttribute(name, fresh.getAttribute(name));
		else if (name !== "open")
			old.removeAttribute(name);
	}
}

// The source viewer. The address says what it shows, so that Back and links to a line work.

let files = new Map(), viewed = null;

function link(text, file, line) {
	const anchor = make("a", "", text);
	anchor.href = "#" + new URLSearchParams(line ? { file: file.key, line } : { file: file.key });
	return anchor;
}

function marksOf(file) {
	const marks = new Map(MARKS.flatMap((mark) => file[mark].map((line) => [line, mark])));
	for (const line of file.changed ?? [])
		marks.set(line, `${marks.get(line) ?? ""} changed`);
	return marks;
}

function numbered(element, line) {
	element.dataset.line = line;
	return element;
}

function* sourceLines(file) {
	const marks = marksOf(file);
	let next = 1;

	function* gap(end) {
		const missed = file.missed.filter((line) => line >= next && line < end).length;
		if (end > next)
			yield numbered(make("div", "gap", `⋯ nothing ran in lines ${next} to ${end - 1}` +
				(missed ? `, of which ${missed} have code` : "")), next);
	}
	for (const [first, text] of file.source) {
		yield* gap(first);
		next = first;
		for (const line of text.split("\n"))
			yield numbered(make("div", `line ${marks.get(next) ?? ""}`, line), next++);
	}
	yield* gap((file.missed.at(-1) ?? 0) + 1);
}

function* lineNumbers(file) {
	const starts = new Map(file.functions.map((each) => [each.line, each.name]));
	const groups = [];

	for (const [line, mark] of [...marksOf(file)].sort((a, b) => a[0] - b[0])) {
		if (starts.has(line) || !groups.length)
			groups.push(numbered(make("div", "chips", make("p", "", starts.get(line) ?? "")), line));
		groups.at(-1).append(make("span", `chip ${mark}`, line));
	}
	yield make("p", "note", file.why);
	yield* groups;
}

function view(scrolls) {
	const wanted = new URLSearchParams(location.hash.slice(1));
	const file = files.get(wanted.get("file")), listing = byId("listing");

	if (!file)
		return byId("viewer").close();
	if (viewed !== file) {
		const lines = make("div");
		fill(lines, file.source ? sourceLines(file) : lineNumbers(file));
		morph(listing, lines);
		fill(byId("outline"), file.functions.map((each) =>
			Object.assign(link(each.name, file, each.line), { className: each.blocks ? "" : "never" })));
		byId("viewer-name").textContent =
			`${file.name}: ${count(file.ran.length)} of ${count(file.total)} lines`;
		byId("key-changed").hidden = !file.changed;
		viewed = file;
	}
	if (!byId("viewer").open)
		byId("viewer").showModal();
	else if (!scrolls)
		return;
	const line = Number(wanted.get("line")) || file.changed?.[0] || file.ran[0];
	const target = [...listing.children].findLast((each) => each.dataset.line <= line);
	listing.scrollTop = target ? target.offsetTop - listing.offsetTop - 60 : 0;
	listing.focus();
}

addEventListener("hashchange", () => view(true));
byId("viewer-close").onclick = () => byId("viewer").close();
byId("viewer").onclose = () => {
	if (location.hash.startsWith("#file=") && !byId("viewer").open)
		history.replaceState(null, "", "#");
};

// The state graphs. They and their links work without this.

let chosen = null;

function showNeighbours(node) {
	for (const each of byId("states").querySelectorAll(".near"))
		each.classList.remove("near", "inward");
	if (!node)
		return;
	const graph = node.closest("svg"), state = node.dataset.state;
	for (const step of graph.querySelectorAll(`[data-from="${state}"], [data-to="${state}"]`)) {
		const inward = step.dataset.to === state;
		step.classList.add("near");
		step.classList.toggle("inward", inward);
		graph.querySelector(`[data-state="${step.dataset[inward ? "from" : "to"]}"]`)
			.classList.add("near");
	}
}

// Many states share a program, so the page cannot say beforehand which one it is shown for.
function captionProgram() {
	if (chosen)
		document.querySelector(`${chosen.href} p`)?.replaceChildren(chosen.text);
}

byId("states").onpointerover = (event) => showNeighbours(event.target.closest(".node"));
byId("states").onpointerleave = () => showNeighbours(null);
byId("states").addEventListener("focusin", (event) => showNeighbours(event.target.closest(".node")));
byId("states").onclick = (event) => {
	const anchor = event.target.closest(".node, .step");
	if (anchor)
		chosen = { href: anchor.getAttribute("href"), text: anchor.firstChild.textContent };
	captionProgram();
};

function showStates() {
	byId("to-states").hidden = !byId("states").firstChild;
	captionProgram();
}

// The tables.

const setFiles = table(byId("files"), "files", [
	{ title: "File", value: (file) => file.name,
	  show: (file) => tagged(link(file.name, file), file.module) },
	{ title: "Ran", number: true, value: (file) => file.ran.length },
	{ title: "Lines", number: true, value: (file) => file.total },
	{ title: "Covered", number: true, value: (file) => file.ratio, show: (file) => share(file.ratio) },
]);
const setFunctions = table(byId("functions"), "functions, by name, file or module", [
	{ title: "Function", value: (each) => each.name,
	  show: (each) => tagged(each.file ? link(each.name, each.file, each.line) : each.name, each.module) },
	{ title: "File", value: (each) => each.file?.name ?? "" },
	{ title: "Blocks", number: true, value: (each) => each.blocks },
]);
const setCalls = table(byId("call-list"), "calls, by name or error, or by \"never\"", [
	{ title: "Call", value: (call) => call.name },
	{ title: "Ran", number: true, value: (call) => call.ran },
	{ title: "Succeeded", number: true, value: (call) => call.succeeded },
	{ title: "Rate", number: true, value: (call) => call.ratio, show: (call) => share(call.ratio) },
	{ title: "Commonest error", value: (call) => call.error },
	{ title: "The kernel's reason", value: (call) => call.reason },
]);

const setFocus = table(byId("focus-list"), "the focus, by name or module, or by \"never\"", [
	{ title: "Function", value: (each) => each.name,
	  show: (each) => tagged(each.file ? link(each.name, each.file, each.line) : each.name, each.module) },
	{ title: "Weight", number: true, value: (each) => each.weight },
	{ title: "Blocks", number: true, value: (each) => each.blocks,
	  show: (each) => count(each.blocks) + (each.points ? ` of ${count(each.points)}` : "") },
	{ title: "Covered", number: true, value: (each) => each.ratio,
	  show: (each) => !each.blocks && each.seen ? "ran only outside the corpus"
		: !each.blocks ? make("span", "key missed never", "never reached")
		: each.points ? share(each.ratio) : "reached" },
]);

const setPatch = table(byId("patch-list"), "the changed lines, by file or by \"not\"", [
	{ title: "File", value: (span) => span.name },
	{ title: "Lines", number: true, value: (span) => span.first,
	  show: (span) => span.file ? link(span.lines, span.file, span.first) : span.lines },
	{ title: "Verdict", value: (span) => span.verdict,
	  show: (span) => make("span", `key ${span.mark}`, span.verdict) },
]);

function showPatch(patch, sources) {
	byId("patch").hidden = byId("to-patch").hidden = !patch;
	if (!patch)
		return;
	byId("patch-total").textContent = patch.covered;
	setPatch(patch.spans.map(([name, index, first, last, mark, verdict]) => ({
		name, first, mark, verdict, file: sources[index],
		lines: last > first ? `${first}-${last}` : `${first || ""}`,
		words: `${name} ${verdict}`.toLowerCase(),
	})).sort((a, b) => (a.mark === "ran") - (b.mark === "ran")));
}

// `placed` are the functions of the coverage table, which know their source.
function showFocus(focus, placed) {
	byId("focus").hidden = byId("to-focus").hidden = !focus;
	if (!focus)
		return;
	const places = new Map(placed.map((each) => [`${each.module ?? ""} ${each.name}`, each]));
	byId("focus-total").textContent = focus.covered;
	setFocus(focus.functions.map(([name, module, weight, blocks, points, seen]) => ({
		...places.get(`${module} ${name}`), name, module, weight, blocks, points, seen,
		ratio: Math.min(1, blocks / (points || 1)),
		words: `${name} ${module} ${blocks ? "" : "never"}`.toLowerCase(),
	})).sort((a, b) => !b.blocks - !a.blocks || b.weight - a.weight || a.ratio - b.ratio));
}

function showCalls(rows) {
	setCalls(rows.map(([name, ran, succeeded, error, reason]) => ({
		name, ran, succeeded, error, reason, ratio: succeeded / (ran || 1),
		words: `${name} ${error} ${reason} ${succeeded ? "" : "never"}`.toLowerCase(),
	})));
}

function showCoverage(coverage) {
	files = new Map();
	for (const file of coverage.files) {
		file.key = file.name;
		for (let copy = 2; files.has(file.key); copy++)
			file.key = `${file.name} (${copy})`;
		file.total = file.ran.length + file.missed.length;
		file.ratio = file.ran.length / (file.total || 1);
		file.words = `${file.name} ${file.module}`.toLowerCase();
		file.functions = [];
		files.set(file.key, file);
	}
	const functions = coverage.functions.map(([name, index, line, blocks, module]) => {
		const file = coverage.files[index];
		return { name, file, line, blocks, module: module || file?.module,
			 words: `${name} ${module} ${file?.words ?? ""}`.toLowerCase() };
	});
	for (const each of functions.sort((a, b) => a.line - b.line))
		each.file?.functions.push(each);
	functions.sort((a, b) => !a.module - !b.module || b.blocks - a.blocks);

	const lines = coverage.files.reduce((sum, file) => sum + file.ran.length, 0);
	byId("coverage-total").textContent = `${count(coverage.blocks)} blocks in ` +
		`${count(functions.filter((each) => each.blocks).length)} functions` +
		(files.size ? `; ${count(lines)} lines in ${count(files.size)} files` : "");
	fill(byId("notes"), coverage.notes.map((note) => make("p", "", `Note: ${note}.`)));
	byId("files").hidden = !files.size;
	setFiles(coverage.files);
	setFunctions(functions);
	showPatch(coverage.patch, coverage.files);
	showFocus(coverage.focus, functions);
	view(false);
}

// A live page. It asks for nothing while it is out of sight.

function poll(path, pause, isWanted, show, onFailure) {
	let due = 0;

	async function ask() {
		if (!due || (performance.now() >= due && !document.hidden && isWanted())) {
			try {
				const response = await fetch(path);
				if (!response.ok)
					throw new Error(await response.text());
				show(await response.json());
			} catch (error) {
				onFailure?.(error);
			}
			due = performance.now() + pause();
		}
		setTimeout(ask, UPDATE_EVERY_MS / 4);
	}
	ask();
}

// The server has escaped `html`, as in the first page.
function refresh(id, html) {
	const fresh = make("template");
	fresh.innerHTML = html;
	morph(byId(id), fresh.content);
}

function goLive() {
	let blocks = 0, mapped = null, graphs = 0, drawn = null;
	const say = (text, className) => Object.assign(byId("pulse"), { textContent: text, className });

	byId("coverage-total").textContent = "loading";
	poll("update.json", () => UPDATE_EVERY_MS, () => true, (update) => {
		refresh("overview", update.overview);
		showCalls(update.calls);
		({ blocks, graphs } = update);
		say("● live", "");
	}, () => say("● no answer: the run may be over", "lost"));
	poll("coverage.json", () => mapped ? COVERAGE_EVERY_MS : UPDATE_EVERY_MS, () => blocks !== mapped,
		(coverage) => {
			mapped = coverage.blocks;
			showCoverage(coverage);
		});
	poll("states.json", () => STATES_EVERY_MS, () => graphs !== drawn, (answer) => {
		drawn = answer.graphs;
		refresh("states", answer.states);
		showStates();
	});
}

const data = JSON.parse(byId("data").textContent);
document.title = `trapline: ${document.querySelector("h1").textContent}`;
showCalls(data.calls);
showStates();
if (data.live)
	goLive();
else
	showCoverage(data.coverage);
