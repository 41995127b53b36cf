// Moves and magnifies the picture in its stage. A point p of it is drawn at p * scale + (x, y).

const DRAG_THRESHOLD = 4; // pixels; less than this is a click
const ALWAYS_IN_VIEW = 60; // pixels of the picture that cannot be dragged away
const FAR = 0.4; // the scale below which no text can be read

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  moved = false; // by the visitor, since the last fit
  dragged = false; // during the latest press

  constructor(stage) {
    this.stage = stage;
    stage.addEventListener("pointerdown", (event) => this.press(event));
    stage.addEventListener("pointermove", (event) => this.drag(event));
    stage.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    for (const type of ["touchstart", "touchmove", "touchend"]) {
      stage.addEventListener(type, (event) => this.pinch(event), { passive: false });
    }
  }

  show(svg, width, height) {
    Object.assign(this, { svg, width, height });
    this.place(this.x, this.y, this.scale);
  }

  get fittingScale() {
    return Math.min(this.stage.clientWidth / this.width, this.stage.clientHeight / this.height);
  }

  // What is too large at the `smallest` scale starts at the top, centred on `rootX`.
  fit(smallest, largest, rootX) {
    const { clientWidth, clientHeight } = this.stage;
    const scale = Math.max(smallest, Math.min(largest, this.fittingScale));
    const spare = clientWidth - this.width * scale;
    const x = spare >= 0 ? spare / 2 : clamp(clientWidth / 2 - rootX * scale, spare, 0);
    this.place(x, Math.max(0, (clientHeight - this.height * scale) / 2), scale);
    this.moved = false;
  }

  place(x, y, scale) {
    const { clientWidth, clientHeight } = this.stage;
    this.x = clamp(x, ALWAYS_IN_VIEW - this.width * scale, clientWidth - ALWAYS_IN_VIEW);
    this.y = clamp(y, ALWAYS_IN_VIEW - this.height * scale, clientHeight - ALWAYS_IN_VIEW);
    this.scale = scale;
    this.svg.style.setProperty("--scale", scale);
    this.svg.classList.toggle("far", scale < FAR);
    this.svg.style.transform = `translate(${this.x}px, ${this.y}px) scale(${scale})`;
  }

  pan(dx, dy) {
    this.place(this.x + dx, this.y + dy, this.scale);
    this.moved = true;
  }

  zoom(factor, x = this.stage.clientWidth / 2, y = this.stage.clientHeight / 2) {
    const scale = clamp(this.scale * factor, Math.min(this.fittingScale, 1) / 2, 6);
    const change = scale / this.scale;
    this.place(x - (x - this.x) * change, y - (y - this.y) * change, scale);
    this.moved = true;
  }

  // Pans as little as brings these elements into view, or else their top left corner.
  reveal(elements) {
    const stage = this.stage.getBoundingClientRect();
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const shift = (start, end) => {
      const needed = Math.max(...boxes.map((box) => stage[start] + 4 - box[start]));
      const allowed = Math.min(...boxes.map((box) => stage[end] - 4 - box[end]));
      return Math.max(needed, Math.min(allowed, 0));
    };
    this.pan(shift("left", "right"), shift("top", "bottom"));
  }

  press(event) {
    this.last = event;
    this.dragged = false;
  }

  drag(event) {
    if (this.spread) return;
    if (event.buttons !== 1) this.last = null;
    this.stage.classList.toggle("dragging", Boolean(this.last) && this.dragged);
    if (this.last?.pointerId !== event.pointerId) return;
    const [dx, dy] = [event.clientX - this.last.clientX, event.clientY - this.last.clientY];
    if (!this.dragged && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
    this.stage.setPointerCapture(event.pointerId);
    this.dragged = true;
    this.last = event;
    this.pan(dx, dy);
  }

  pinch(event) {
    const [a, b] = event.touches;
    const before = this.spread;
    this.spread = b && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (!this.spread || !before) return;
    if (event.cancelable) event.preventDefault();
    const { left, top } = this.stage.getBoundingClientRect();
    const [x, y] = [(a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2];
    this.zoom(this.spread / before, x - left, y - top);
    this.dragged = true;
    this.last = null;
  }

  // A trackpad's pinch arrives as Ctrl and wheel. The plain wheel is left to scroll the page.
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.stage.getBoundingClientRect();
    const factor = Math.exp(-clamp(event.deltaY, -25, 25) / 100);
    this.zoom(factor, event.clientX - left, event.clientY - top);
  }
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
