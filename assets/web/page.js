// Replays the drawing calls that playground/render/web.py recorded. Nothing is trained or computed here.
"use strict";
const byId = (id) => document.getElementById(id);
const { pages, pool } = JSON.parse(byId("data").textContent);
const UNITS_PER_PIXEL = 4, BREAK = -32768, FRAME_MILLISECONDS = 160;
const dark = matchMedia("(prefers-color-scheme: dark)");
const state = { page: 0, frame: 0, values: [], answers: new Map(), timer: 0 };
const images = new Map();

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Drawing

function eachPlace(id, visit) {
  const bytes = Uint8Array.from(atob(pool[id]), (letter) => letter.charCodeAt(0));
  const units = new Int16Array(bytes.buffer);
  for (let at = 0, isFirst = true; at < units.length; at += 2) {
    if (units[at] !== BREAK) visit(units[at] / UNITS_PER_PIXEL, units[at + 1] / UNITS_PER_PIXEL, isFirst);
    isFirst = units[at] === BREAK;
  }
}

function trace(pen, id) {
  pen.beginPath();
  eachPlace(id, (x, y, isFirst) => (isFirst ? pen.moveTo(x, y) : pen.lineTo(x, y)));
}

function stroke(pen, id) {
  const [colour, width, dashes, cap] = pool[id];
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: cap, lineJoin: "round" });
  pen.setLineDash(dashes.map((length) => length * width));
  pen.stroke();
}

function wrapped(pen, text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && pen.measureText(longer).width <= width + 4) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

const calls = {
  lines(pen, places, look) {
    trace(pen, places);
    stroke(pen, look);
  },
  polygons(pen, places, fill) {
    trace(pen, places);
    pen.fillStyle = fill;
    pen.fill("evenodd");
  },
  rectangle(pen, box, fill, edge, radius) {
    const gradient = pen.createLinearGradient(box[0], 0, box[0] + box[2], 0);
    fill.forEach((colour, at) => gradient.addColorStop(at / Math.max(fill.length - 1, 1), colour));
    pen.beginPath();
    pen.roundRect(...box, radius);
    pen.fillStyle = gradient;
    pen.fill();
    if (edge !== null) stroke(pen, edge);
  },
  symbols(pen, places, look) {
    const [corners, size, fill, edge] = pool[look];
    pen.fillStyle = fill;
    eachPlace(places, (x, y) => {
      pen.beginPath();
      if (!corners.length) pen.arc(x, y, size / 2, 0, 2 * Math.PI);
      for (const [across, down] of corners) pen.lineTo(x + across, y + down);
      pen.closePath();
      pen.fill();
      stroke(pen, edge);
    });
  },
  image(pen, box, id, smooth) {
    pen.imageSmoothingEnabled = smooth;
    pen.drawImage(images.get(id), ...box);
  },
  text(pen, [left, top, width, height], text, look) {
    const [pixels, bold, colour, across, down, wraps] = pool[look];
    pen.font = `${bold ? 600 : 400} ${pixels}px system-ui, sans-serif`;
    Object.assign(pen, { fillStyle: colour, textBaseline: "middle", textAlign: across === "centre" ? "center" : across });
    const lines = text.split("\n").flatMap((line) => (wraps ? wrapped(pen, line, width) : [line]));
    const x = left + width * { left: 0, centre: 0.5, right: 1 }[across], pitch = 1.17 * pixels;
    const y = top + (down === "top" ? 0 : (height - pitch * lines.length) / 2);
    lines.forEach((line, at) => pen.fillText(line, x, y + pitch * (at + 0.55), Math.max(width + 2, 1)));
  },
  clip(pen, box) {
    pen.save();
    pen.beginPath();
    pen.rect(...box);
    pen.clip();
  },
  rotate(pen, x, y, degrees) {
    pen.save();
    pen.translate(x, y);
    pen.rotate((-degrees * Math.PI) / 180);
    pen.translate(-x, -y);
  },
  restore: (pen) => pen.restore(),
};

function draw(figure, picture) {
  const canvas = figure.querySelector("canvas"), [width, height] = picture.size;
  figure.className = picture.canvas ? "canvas" : "";
  const lines = picture.lines.map((line) => element("span", {}, line));
  figure.querySelector("figcaption").replaceChildren(element("b", {}, picture.title), ...lines);
  canvas.setAttribute("aria-label", picture.description);
  const scale = Math.max(1, (devicePixelRatio * canvas.clientWidth) / width);
  Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  for (const id of pool[picture.drawings[Number(dark.matches)]]) calls[pool[id][0]](pen, ...pool[id].slice(1));
}

// The run

function isHidden() {
  const page = pages[state.page];
  return page.prediction !== null && !(state.answers.has(state.page) && page.films.length);
}

function film() {
  const page = pages[state.page];
  if (isHidden()) return [page.before];
  return page.films[page.sliders.reduce((index, [, values], at) => index * values.length + state.values[at], 0)];
}

function showFrame(index = state.frame) {
  const frames = film(), holder = byId("pictures");
  state.frame = Math.min(index, frames.length - 1);
  const { step, pictures, facts } = frames[state.frame], words = `step ${step.toLocaleString("en")}`;
  Object.assign(byId("timeline"), { max: frames.length - 1, value: state.frame });
  byId("timeline").setAttribute("aria-valuetext", words);
  byId("step").textContent = words;
  byId("playback").hidden = frames.length < 2;
  byId("sliders").hidden = isHidden();
  while (holder.children.length > pictures.length) holder.lastChild.remove();
  while (holder.children.length < pictures.length) {
    const canvas = element("canvas");
    canvas.setAttribute("role", "img");
    holder.append(element("figure", {}, element("figcaption"), canvas));
  }
  pictures.forEach((picture, at) => draw(holder.children[at], picture));
  const entry = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  byId("facts").replaceChildren(...facts.map(entry));
}

function play(playing) {
  clearInterval(state.timer);
  const advance = () => (state.frame < film().length - 1 ? showFrame(state.frame + 1) : play(false));
  state.timer = playing ? setInterval(advance, FRAME_MILLISECONDS) : 0;
  byId("play").textContent = playing ? "Pause" : "Play";
}

function begin() {
  byId("run").hidden = !pages[state.page].canvas;
  if (byId("run").hidden) return play(false);
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  showFrame(isStill ? Infinity : 0);
  play(!isStill && film().length > 1);
}

function slider([name, values, first], at) {
  const shown = element("output", {}, values[first]);
  const input = element("input", { type: "range", min: 0, max: values.length - 1, value: first });
  input.setAttribute("aria-valuetext", values[first]);
  input.oninput = () => {
    const wasAtEnd = state.frame === film().length - 1;
    state.values[at] = Number(input.value);
    input.setAttribute("aria-valuetext", (shown.textContent = values[input.value]));
    showFrame(wasAtEnd ? Infinity : state.frame);
  };
  return element("label", {}, name, input, shown);
}

// The lesson. Its HTML was made by the program, which has escaped all of the author's text.

function showAnswer() {
  const { options, answer, explanation } = pages[state.page].prediction, chosen = state.answers.get(state.page);
  [...byId("options").children].forEach((button, at) => button.setAttribute("aria-pressed", at === chosen));
  const verdict = answer === null ? "" : chosen === answer ? "<h3>Right</h3>" : `<h3>Not quite</h3><p>The answer is: ${options[answer]}</p>`;
  byId("outcome").innerHTML = chosen === undefined ? "" : verdict + explanation;
}

function option(html, at) {
  const onclick = () => {
    if (state.answers.has(state.page) && pages[state.page].films.length) return;
    state.answers.set(state.page, at);
    showAnswer();
    begin();
  };
  return element("button", { innerHTML: html, onclick });
}

function showPage(index) {
  const page = pages[(state.page = index)];
  state.values = page.sliders.map(([, , first]) => first);
  byId("paging").hidden = pages.length < 2;
  byId("place").textContent = `${index + 1} of ${pages.length}`;
  byId("back").disabled = index === 0;
  byId("next").disabled = index === pages.length - 1;
  byId("lesson").hidden = !(page.title || page.text || page.tasks || page.prediction);
  byId("heading").textContent = page.title;
  byId("text").innerHTML = page.text;
  byId("tasks").innerHTML = page.tasks;
  byId("needs-program").hidden = page.scene === null;
  if (page.scene) {
    Object.assign(byId("download"), { download: page.scene[0], href: `data:application/octet-stream;base64,${page.scene[1]}` });
  }
  byId("prediction").hidden = page.prediction === null;
  if (page.prediction) {
    const { question, options } = page.prediction;
    byId("question").innerHTML = question;
    byId("options").replaceChildren(...(options.length ? options : ["Show the model"]).map(option));
    showAnswer();
  }
  byId("sliders").replaceChildren(...page.sliders.map(slider));
  begin();
}

function load(value, id) {
  if (!value.png) return [];
  const image = new Image();
  images.set(id, image);
  return new Promise((done) => Object.assign(image, { onload: done, onerror: done, src: `data:image/png;base64,${value.png}` }));
}

const ready = Promise.all(pool.flatMap(load)).then(() => {
  byId("back").onclick = () => showPage(state.page - 1);
  byId("next").onclick = () => showPage(state.page + 1);
  byId("play").onclick = () => {
    if (!state.timer && state.frame === film().length - 1) showFrame(0);
    play(!state.timer);
  };
  byId("timeline").oninput = () => {
    play(false);
    showFrame(Number(byId("timeline").value));
  };
  dark.onchange = onresize = () => pages[state.page].canvas && showFrame();
  showPage(0);
});
