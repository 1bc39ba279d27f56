// Draws each map so that it pans and zooms. What it reads is the explorer type of explorer.go.
"use strict";

const earthRadius = 6371.0088;
const radian = Math.PI / 180;

// Lambert's azimuthal equal-area projection about a centre, between degrees and km.
function lambert(lon0, lat0) {
  const sin0 = Math.sin(lat0 * radian), cos0 = Math.cos(lat0 * radian);
  return {
    toPlane(lon, lat) {
      const outward = Math.cos(lat * radian) * Math.cos((lon - lon0) * radian), sinLat = Math.sin(lat * radian);
      const scale = earthRadius * Math.sqrt(2 / (1 + sin0 * sinLat + cos0 * outward));
      return [scale * Math.cos(lat * radian) * Math.sin((lon - lon0) * radian), scale * (cos0 * sinLat - sin0 * outward)];
    },
    // Longitudes run on across the antimeridian.
    toDegrees(x, y) {
      const squared = Math.min((x * x + y * y) / earthRadius ** 2, 4), scale = Math.sqrt(1 - squared / 4) / earthRadius;
      const east = scale * x, north = scale * y, up = 1 - squared / 2, outward = cos0 * up - sin0 * north;
      return [lon0 + Math.atan2(east, outward) / radian, Math.atan2(sin0 * up + cos0 * north, Math.hypot(east, outward)) / radian];
    },
  };
}

// Streets are Web Mercator tiles from one server, each bent onto the map's own plane.
class Streets {
  constructor(address, projection, onLoad, onError) {
    Object.assign(this, { address, projection, onLoad, onError, tiles: new Map() });
  }

  tile(z, x, y) {
    const count = 2 ** z;
    const url = this.address.replace("{z}", z).replace("{x}", ((x % count) + count) % count).replace("{y}", y);
    if (!this.tiles.has(url)) {
      this.tiles.set(url, Object.assign(new Image(), { onload: this.onLoad, onerror: this.onError, src: url }));
    }
    return this.tiles.get(url);
  }

  draw(pen, map) {
    const size = 256, deepest = 19, mostTiles = 80, lastLatitude = 85.05;
    const latitude = this.projection.toDegrees(map.x, map.y)[1];
    const worldPixels = 2 * Math.PI * earthRadius * Math.cos(latitude * radian) * map.zoom;
    const z = Math.max(0, Math.min(deepest, Math.round(Math.log2(worldPixels / size)))), count = 2 ** z;
    const columns = [], rows = [];
    for (const across of [0, 0.5, 1]) {
      for (const down of [0, 0.5, 1]) {
        const [lon, lat] = this.projection.toDegrees(...map.toData(across * map.width, down * map.height));
        const northing = Math.asinh(Math.tan(Math.max(-lastLatitude, Math.min(lastLatitude, lat)) * radian));
        columns.push(Math.floor((lon / 360 + 0.5) * count));
        rows.push(Math.floor((0.5 - northing / (2 * Math.PI)) * count));
      }
    }
    const [left, right, top, bottom] = [Math.min(...columns), Math.max(...columns), Math.min(...rows), Math.max(...rows)];
    if (Math.abs(latitude) > lastLatitude || (right - left + 1) * (bottom - top + 1) > mostTiles) return;
    const corner = (x, y) => map.toScreen(...this.projection.toPlane(
      (x / count - 0.5) * 360, Math.atan(Math.sinh(Math.PI * (1 - (2 * y) / count))) / radian));
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const image = this.tile(z, x, y);
        if (!image.naturalWidth) continue;
        const origin = corner(x, y), east = corner(x + 1, y), south = corner(x, y + 1);
        pen.save();
        pen.transform(east[0] - origin[0], east[1] - origin[1], south[0] - origin[0], south[1] - origin[1], ...origin);
        pen.drawImage(image, 0, 0, 1 + 1 / size, 1 + 1 / size); // the overlap hides the seams
        pen.restore();
      }
    }
  }
}

// drawMark draws lines or dots, given in CSS pixels, each with a white edge.
function drawMark(pen, mark, paths) {
  pen.lineJoin = "round";
  if (mark.Shape === "line") {
    pen.beginPath();
    for (const path of paths) path.forEach((point, i) => (i ? pen.lineTo(...point) : pen.moveTo(...point)));
    for (const [colour, width, dashes] of [["#fffc", mark.Size + 1.6, []], [mark.Colour, mark.Size, mark.Dashes ?? []]]) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: width }).setLineDash(dashes);
      pen.stroke();
    }
    pen.setLineDash([]);
    return;
  }
  const coats = [["#fff", 1.35 * mark.Size], [mark.Colour, mark.Size]];
  if (mark.Shape === "ring") coats.push(["#fff", 0.55 * mark.Size]);
  for (const [colour, radius] of coats) {
    pen.beginPath();
    for (const [x, y] of paths.flat()) {
      if (mark.Shape === "diamond") {
        pen.moveTo(x - 1.6 * radius, y);
        for (const [dx, dy] of [[0, 1.6], [1.6, 0], [0, -1.6]]) pen.lineTo(x + dx * radius, y + dy * radius);
      } else {
        pen.moveTo(x + radius, y);
        pen.arc(x, y, radius, 0, 2 * Math.PI);
      }
    }
    pen.fillStyle = colour;
    pen.fill();
  }
}

// penFor clears a canvas to a size in CSS pixels, with the screen's own resolution.
function penFor(canvas, width, height) {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

function append(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

class Explorer {
  constructor(root) {
    this.find = (selector) => root.querySelector(selector);
    this.scene = JSON.parse(this.find("script").textContent);
    this.marks = this.scene.Marks ?? [];
    this.canvas = this.find(".viewport canvas");
    this.projection = this.scene.Earth && lambert(this.scene.Lon, this.scene.Lat);
    this.images = (this.scene.Heat?.Images ?? []).map(({ Box, PNG }) =>
      Object.assign(new Image(), { box: Box, onload: () => this.draw(), src: "data:image/png;base64," + PNG }));
    root.hidden = false;
    this.explain();
    this.listen();
    if (this.projection) this.offerStreets();
    this.reset();
    new ResizeObserver(() => this.resize()).observe(this.canvas);
  }

  get width() { return this.canvas.clientWidth; }
  get height() { return this.canvas.clientHeight; }
  toScreen(x, y) { return [this.width / 2 + (x - this.x) * this.zoom, this.height / 2 - (y - this.y) * this.zoom]; }
  toData(across, down) { return [this.x + (across - this.width / 2) / this.zoom, this.y - (down - this.height / 2) / this.zoom]; }

  reset() {
    const [left, bottom, right, top] = this.scene.View;
    [this.x, this.y] = [(left + right) / 2, (bottom + top) / 2];
    this.zoom = this.firstZoom = 1;
    this.resize();
  }

  // resize keeps the same ground in view.
  resize() {
    const [left, bottom, right, top] = this.scene.View;
    const fitted = Math.min(this.width / (right - left), this.height / (top - bottom));
    if (!fitted) return; // it is hidden in print
    [this.zoom, this.firstZoom] = [(this.zoom * fitted) / this.firstZoom, fitted];
    this.draw();
  }

  pan(across, down) {
    [this.x, this.y] = [this.x - across / this.zoom, this.y + down / this.zoom];
    this.draw();
  }

  // magnify keeps one point of the screen where it is.
  magnify(factor, across = this.width / 2, down = this.height / 2) {
    const fixed = this.toData(across, down);
    this.zoom = Math.max(this.firstZoom / 256, Math.min(this.firstZoom * 4096, this.zoom * factor));
    const moved = this.toScreen(...fixed);
    this.pan(across - moved[0], down - moved[1]);
  }

  draw() {
    const pen = penFor(this.canvas, this.width, this.height);
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, this.width, this.height);
    for (const image of this.images.filter((image) => image.complete)) {
      const [left, top] = this.toScreen(image.box[0], image.box[3]), [right, bottom] = this.toScreen(image.box[2], image.box[1]);
      pen.drawImage(image, left, top, right - left, bottom - top);
    }
    if (this.streets) {
      // In pale grey, streets darken the colours without changing their hue.
      pen.save();
      Object.assign(pen, { globalCompositeOperation: "multiply", globalAlpha: 0.8, filter: "grayscale(1)" });
      this.streets.draw(pen, this);
      pen.restore();
    }
    const [left, top] = this.toScreen(0, 0), labels = [];
    for (const mark of this.marks) {
      const paths = (mark.Paths ?? []).map((turns) =>
        Array.from({ length: turns.length / 2 }, (_, i) => [left + turns[2 * i] * this.zoom, top - turns[2 * i + 1] * this.zoom]));
      drawMark(pen, mark, paths);
      mark.Text?.forEach((text, i) => text && paths[0][i] && labels.push([text, ...paths[0][i]]));
    }
    this.drawLabels(pen, labels);
    this.drawScale();
  }

  // drawLabels writes each label beside its point, unless others are in the way on both sides.
  drawLabels(pen, labels) {
    const gap = 8, height = 14, taken = [];
    Object.assign(pen, { font: "13px " + getComputedStyle(this.canvas).fontFamily, textBaseline: "middle", fillStyle: "#1c2128", strokeStyle: "#fffe", lineWidth: 3 });
    for (const [text, x, y] of labels) {
      const width = pen.measureText(text).width;
      const left = [x + gap, x - gap - width].find((left) => left > 0 && left + width < this.width &&
        !taken.some((other) => Math.abs(other.y - y) < height && left < other.right && other.left < left + width));
      if (left === undefined) continue;
      taken.push({ left, right: left + width, y });
      pen.strokeText(text, left, y);
      pen.fillText(text, left, y);
    }
  }

  drawScale() {
    const perPixel = this.scene.Scale / this.zoom, most = 150 * perPixel, power = 10 ** Math.floor(Math.log10(most));
    const length = power * [5, 2, 1].find((multiple) => multiple * power <= most * 1.001);
    const [number, unit] = this.scene.Unit === "km" && length < 1 ? [1000 * length, "m"] : [length, this.scene.Unit];
    const bar = this.find(".scale");
    bar.style.width = length / perPixel + "px";
    bar.textContent = number.toLocaleString("en-GB", { maximumSignificantDigits: 1 }) + " " + (number === 1 ? unit.replace(/s$/, "") : unit);
  }

  // place writes a point of the screen in the user's coordinates, to about a pixel.
  place(across, down) {
    const [x, y] = this.toData(across, down);
    const decimals = (perUnit) => Math.max(0, Math.min(15, Math.ceil(Math.log10(this.zoom * perUnit))));
    if (!this.projection) return `(${x.toFixed(decimals(1))}, ${y.toFixed(decimals(1))})`;
    const [lon, lat] = this.projection.toDegrees(x, y);
    const angle = (degrees, sides) => Math.abs(degrees).toFixed(decimals(earthRadius * radian)) + "°" + sides[+(degrees < 0)];
    return angle(lat, "NS") + ", " + angle(lon - 360 * Math.round(lon / 360), "EW");
  }

  // explain fills in the legend and the colour bar.
  explain() {
    for (const mark of new Map(this.marks.filter((mark) => mark.Label).map((mark) => [mark.Label, mark])).values()) {
      const entry = append(this.find(".key"), "li");
      drawMark(penFor(append(entry, "canvas"), 22, 14), mark, [mark.Shape === "line" ? [[0, 7], [22, 7]] : [[14, 7]]]);
      entry.append(mark.Label);
    }
    const bar = this.scene.Heat;
    this.find(".bar").hidden = !bar;
    if (!bar) return;
    this.find(".ramp").style.background = `linear-gradient(to right, ${bar.Colours})`;
    this.find(".unit").textContent = bar.Label;
    bar.Ticks?.forEach((text, i) => (append(this.find(".ticks"), "span", text).style.left = 100 * bar.Places[i] + "%"));
  }

  listen() {
    const on = (type, handle) => this.canvas.addEventListener(type, handle, { passive: false });
    const fingers = new Map();
    const point = (event) => (this.find(".pointer").textContent = this.place(event.offsetX, event.offsetY));
    on("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
      point(event);
    });
    on("lostpointercapture", (event) => fingers.delete(event.pointerId));
    on("pointermove", (event) => {
      const from = fingers.get(event.pointerId), to = [event.offsetX, event.offsetY];
      if (!from) return point(event);
      const other = [...fingers.values()].find((finger) => finger !== from);
      const reach = (finger) => Math.hypot(finger[0] - other[0], finger[1] - other[1]) || 1;
      fingers.set(event.pointerId, to);
      if (other) this.magnify(reach(to) / reach(from), ...other);
      else this.pan(to[0] - from[0], to[1] - from[1]);
    });
    on("dblclick", (event) => this.magnify(2, event.offsetX, event.offsetY));
    on("wheel", (event) => {
      // Until the reader turns to the map, the wheel scrolls the page past it.
      if (!event.ctrlKey && document.activeElement !== this.canvas) return;
      event.preventDefault();
      this.magnify(2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / 100)), event.offsetX, event.offsetY);
    });
    on("keydown", (event) => {
      const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
      const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
      event.preventDefault();
      if (step) this.pan(...step);
      else this.magnify(factor);
    });
    this.find("[name=in]").onclick = () => this.magnify(2);
    this.find("[name=out]").onclick = () => this.magnify(0.5);
    this.find("[name=reset]").onclick = () => this.reset();
  }

  offerStreets() {
    const [button, server, status, credit] = ["[name=streets]", "[name=server]", "[role=status]", ".credit"].map(this.find);
    const advice = status.textContent;
    const fail = () => (status.textContent = "Some tiles did not load. The server may be out of reach, or may refuse pages that are opened from a file.");
    button.onclick = () => {
      this.streets = this.streets ? null : new Streets(server.value.trim(), this.projection, () => this.draw(), fail);
      button.ariaPressed = server.disabled = Boolean(this.streets);
      credit.textContent = "© OpenStreetMap contributors";
      credit.hidden = !(this.streets && server.value.includes("openstreetmap"));
      status.textContent = advice;
      this.draw();
    };
  }
}

for (const root of document.querySelectorAll(".explorer")) new Explorer(root);
