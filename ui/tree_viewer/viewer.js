// The browser's half of the viewer. A node is known by its path: "1.0", or "" for the root.

const ZOOM_STEP = 1.3;
const RESIZE_PAUSE = 150; // milliseconds
const CLICK_PATIENCE = 3000; // how long a click outranks an older selection from the server

// A stub carries the path of the node it hangs from, and counts as that node's child.
const stepsTo = (box) => [
  ...box.dataset.path.split(".").filter(Boolean),
  ...(box.matches(".stub") ? ["stub"] : []),
];
const depthOf = (box) => stepsTo(box).length;
const above = (box) => (depthOf(box) ? stepsTo(box).slice(0, -1).join(".") : null);
const leadsTo = (path, end) => path === "" || `${end}.`.startsWith(`${path}.`);
const centreOf = (box) => box.transform.baseVal.getItem(0).matrix.e;

class Viewer {
  constructor(root) {
    this.root = root;
    this.stage = root.querySelector(".stage");
    this.tip = root.querySelector(".tip");
    this.camera = new Camera(this.stage);
    const boxAt = (event) => event.target.closest(".node, .stub");
    root.querySelector(".tools").onclick = (event) =>
      this.act(event.target.closest("button")?.dataset.action);
    this.stage.onclick = (event) => this.camera.dragged || this.choose(boxAt(event));
    this.stage.onkeydown = (event) => this.key(event, boxAt(event));
    this.stage.onpointerover = (event) => this.explain(event.buttons ? null : boxAt(event));
    for (const type of ["pointerleave", "pointerdown", "focusout"]) {
      this.stage.addEventListener(type, () => this.explain(null));
    }
    const preview = ({ detail }) =>
      root.isConnected
        ? this.preview(detail)
        : document.removeEventListener("dtree-preview", preview);
    document.addEventListener("dtree-preview", preview);
    new ResizeObserver(() => this.resized()).observe(this.stage);
  }

  all(selector) {
    return [...this.stage.querySelectorAll(selector)];
  }

  node(path) {
    return this.stage.querySelector(`.node[data-path="${path}"]`);
  }

  // Only for the family of trees on show: previews of the last table may linger for a moment.
  preview({ family, drawing, held }) {
    this.underHand = held ? { family, drawing, held } : null;
    const served = this.component.data;
    if (family !== served.family) return;
    const isOther = drawing && drawing.tree !== served.tree;
    this.update(this.component, isOther ? { ...served, ...drawing } : served);
  }

  // A rerun that ends in the middle of a drag must not take the preview away.
  serve(component) {
    this.component = component;
    const hand = this.underHand;
    if (hand && hand.family === component.data.family) this.preview(hand);
    else this.update(component);
  }

  update(component, data = component.data) {
    const old = this.data;
    Object.assign(this, { component, data });
    this.root.style.height = data.cssHeight;
    this.root.style.setProperty("--accent", data.accent);
    const sameTree = old?.tree === data.tree;
    if (!sameTree || old.picture.svg !== data.picture.svg || old.everything !== data.everything) {
      this.draw(sameTree && old.everything === data.everything && old.view === data.view);
    }
    if (JSON.stringify(old?.lit) !== JSON.stringify(data.lit) && data.lit.length) this.fit();
    this.label();
    if (!sameTree || this.clicked === data.selected) this.clicked = null;
    this.light();
    this.root.classList.toggle("preview", data !== component.data);
    if (data === component.data) this.reportRoom();
  }

  draw(keepView) {
    const { picture } = this.data;
    const focused = this.stage.querySelector(":focus")?.dataset.path;
    const before = keepView && this.opening != null && this.node(this.opening);
    const left = before && before.getBoundingClientRect().left;
    const svg = new DOMParser().parseFromString(picture.svg, "image/svg+xml").documentElement;
    this.stage.replaceChildren(svg);
    for (const box of this.all(".node, .stub")) {
      const title = box.querySelector("title");
      box.setAttribute("role", "button");
      box.setAttribute("tabindex", -1);
      box.setAttribute("aria-label", title?.textContent ?? `Show ${box.textContent}`);
      title?.remove(); // or the browser would add a tooltip of its own
    }
    for (const edge of this.all(".edge")) {
      edge.style.setProperty("--width", `${edge.getAttribute("stroke-width")}px`);
    }
    this.explain(null);
    this.camera.show(svg, picture.width, picture.height);
    const opened = before && this.node(this.opening);
    if (opened) {
      this.camera.pan(left - opened.getBoundingClientRect().left, 0);
      const below = (box) => leadsTo(this.opening, box.dataset.path);
      this.camera.reveal(this.all(".node, .stub").filter(below));
    } else if (!keepView || !this.camera.moved) {
      this.fit();
    }
    this.opening = null;
    this.node(focused)?.focus({ preventScroll: true });
  }

  // Text stays readable unless the visitor asked to see everything.
  fit(whole = this.data.everything) {
    const { readable, largest } = this.data.limits;
    this.camera.fit(whole ? 0 : readable, largest, centreOf(this.node("")));
    // Of a lit path too long for the stage, the end matters most.
    const end = this.data.lit.length && this.node(this.data.lit[0]);
    if (!end) return;
    this.camera.reveal([end]);
    this.camera.moved = false;
  }

  label() {
    const { picture, target, nodes, limits, everything, opened } = this.data;
    const element = (tag, textContent) =>
      Object.assign(document.createElement(tag), { textContent });
    const keys = picture.legend.map(({ glyph, colour, text }) => {
      const [key, mark] = [element("span", ` ${text}`), element("i", glyph)];
      mark.style.color = colour;
      key.prepend(mark);
      return key;
    });
    this.root.querySelector(".keys").replaceChildren(element("b", target), ...keys);
    const folded = picture.n_shown < nodes;
    const count = `${picture.n_shown} of ${nodes.toLocaleString("en")} nodes`;
    const atLimit = picture.n_shown > limits.nodes - limits.perClick;
    this.root.querySelector(".note").textContent = folded
      ? count + (atLimit ? ` (at most ${limits.nodes} are drawn)` : "")
      : "";
    const unfolded = everything || opened.length > 0;
    const button = this.root.querySelector("[data-action=unfold]");
    button.hidden = !folded && !unfolded;
    button.textContent = unfolded ? "Fold" : "Unfold all";
    button.title = unfolded ? "Fold to a readable size" : `Draw up to ${limits.nodes} nodes`;
  }

  light() {
    const { lit, selected } = this.data;
    const ends = lit.length ? lit : [this.clicked ?? selected];
    const paths = this.all(".node").map((node) => node.dataset.path);
    // Short of the end, when that is folded away.
    const lasts = ends.map((end) => paths.findLast((path) => leadsTo(path, end)));
    this.root.classList.toggle("tracing", lit.length > 0);
    for (const part of this.all("[data-path]")) {
      const [here, kind] = [part.dataset.path, part.classList];
      const hidesEnd = lasts.includes(here) && !ends.includes(here);
      kind.toggle("lit", kind.contains("stub") ? hidesEnd : ends.some((end) => leadsTo(here, end)));
      if (!kind.contains("node")) continue;
      kind.toggle("selected", ends.includes(here));
      part.setAttribute("aria-pressed", ends.includes(here));
      part.setAttribute("tabindex", here === lasts[0] ? 0 : -1);
    }
  }

  choose(box) {
    if (!box) return;
    const { path } = box.dataset;
    if (box.classList.contains("stub")) {
      this.opening = path;
      this.fold([...this.data.opened, path], this.data.everything);
      return;
    }
    this.clicked = path;
    this.light();
    clearTimeout(this.clickTimer);
    this.clickTimer = setTimeout(() => {
      this.clicked = null;
      this.light();
    }, CLICK_PATIENCE);
    this.component.setTriggerValue("click", { path });
  }

  fold(opened, everything) {
    this.component.setStateValue("folds", { tree: this.data.tree, opened, everything });
  }

  act(action) {
    const { picture, everything, opened } = this.data;
    const actions = {
      in: () => this.camera.zoom(ZOOM_STEP),
      out: () => this.camera.zoom(1 / ZOOM_STEP),
      fit: () => this.fit(true),
      svg: () => saveSvg(picture.svg),
      png: () => savePng(picture.svg),
      screen: () =>
        document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen(),
      unfold: () => {
        this.camera.moved = false;
        this.fold([], !everything && !opened.length);
      },
    };
    actions[action]?.();
  }

  key(event, box) {
    if (!box || event.ctrlKey || event.metaKey || event.altKey) return;
    const boxes = this.all(".node, .stub").sort((a, b) => centreOf(a) - centreOf(b));
    const level = boxes.filter((other) => depthOf(other) === depthOf(box));
    const moves = {
      ArrowUp: this.node(above(box)),
      ArrowDown: box.matches(".node") && boxes.find((other) => above(other) === box.dataset.path),
      ArrowLeft: level[level.indexOf(box) - 1],
      ArrowRight: level[level.indexOf(box) + 1],
    };
    if (event.key === "Enter" || event.key === " ") this.choose(box);
    else if (event.key === "Escape") this.explain(null);
    else if (!(event.key in moves)) return;
    event.preventDefault();
    const next = moves[event.key];
    if (!next) return;
    next.focus({ preventScroll: true });
    this.camera.reveal([next]);
    this.explain(next);
  }

  // The tooltip goes beside the box, on the side with more room.
  explain(box) {
    this.tip.hidden = !box;
    if (!box) return;
    this.tip.textContent = box.getAttribute("aria-label");
    const [frame, at] = [this.root.getBoundingClientRect(), box.getBoundingClientRect()];
    const { offsetWidth, offsetHeight } = this.tip;
    const onRight = frame.right - at.right > at.left - frame.left;
    const x = (onRight ? at.right + 10 : at.left - 10 - offsetWidth) - frame.left;
    this.tip.style.left = `${clamp(x, 0, frame.width - offsetWidth)}px`;
    this.tip.style.top = `${clamp(at.top - frame.top, 0, frame.height - offsetHeight - 6)}px`;
  }

  resized() {
    if (!this.stage.clientWidth) return;
    if (!this.camera.moved) this.fit();
    clearTimeout(this.resizeTimer);
    this.resizeTimer = setTimeout(() => this.reportRoom(), RESIZE_PAUSE);
  }

  // Reporting costs a rerun, so it waits until the room makes a difference.
  reportRoom() {
    const { picture, room, rooms, cssHeight, limits } = this.data;
    // Rounded down, so that similar windows share the server's cached pictures.
    const { clientWidth, clientHeight } = this.stage;
    const now = [clientWidth - (clientWidth % 16), clientHeight - (clientHeight % 4)];
    const matters = picture.abridged || this.camera.fittingScale < limits.readable;
    const known = `${now}` === `${room}` || this.reported === `${now} ${room} ${cssHeight}`;
    if (!matters || known || now.includes(0)) return;
    this.reported = `${now} ${room} ${cssHeight}`;
    this.component.setStateValue("rooms", { ...rooms, [cssHeight]: now });
  }
}

export default function (component) {
  const root = component.parentElement.querySelector(".viewer");
  root.viewer ??= new Viewer(root);
  root.viewer.serve(component);
}
